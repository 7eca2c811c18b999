# Joins the files of the HTML report into one page, and embeds that in the program.

set(SPECIMEN_PAGE_FOLDER ${CMAKE_CURRENT_LIST_DIR}/../src/report/html/page)

# The form in which a Content-Security-Policy names the one style or script that it allows.
function(specimen_policy_hash result text)
  set(alphabet ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/)
  string(SHA256 hex "${text}")
  # Three hexadecimal digits are two of Base64, and 256 bits are 43 of those.
  string(REGEX MATCHALL "..." triples "${hex}00")
  set(digits "")
  foreach(triple IN LISTS triples)
    foreach(part "0x${triple} >> 6" "0x${triple} & 63")
      math(EXPR index "${part}")
      string(SUBSTRING ${alphabet} ${index} 1 digit)
      string(APPEND digits ${digit})
    endforeach()
  endforeach()
  string(SUBSTRING ${digits} 0 43 digits)
  set(${result} "'sha256-${digits}='" PARENT_SCOPE)
endfunction()

function(specimen_page_part result)
  set(whole "")
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${SPECIMEN_PAGE_FOLDER}/${name})
    file(READ ${SPECIMEN_PAGE_FOLDER}/${name} text)
    string(APPEND whole "${text}")
  endforeach()
  # A browser drops carriage returns before it takes the hash.
  string(REPLACE "\r" "" whole "${whole}")
  set(${result} "${whole}" PARENT_SCOPE)
endfunction()

function(specimen_page result)
  specimen_page_part(page page.html)
  specimen_page_part(style frame.css blocks.css tables.css charts.css)
  specimen_page_part(script
    dom.js code.js source.js figure.js browser.js matrix.js mapping.js trace.js charts.js blocks.js main.js)
  specimen_policy_hash(style_hash "${style}")
  specimen_policy_hash(script_hash "${script}")
  string(CONFIGURE "${page}" page @ONLY)
  set(${result} "${page}" PARENT_SCOPE)
endfunction()

function(specimen_embed_page target)
  specimen_page(page)
  string(HEX "${page}" bytes)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  set(source ${PROJECT_BINARY_DIR}/generated/page_shell.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <string_view>

namespace specimen {

std::string_view pageShell() {
  static constexpr char bytes[] = {@bytes@};
  return {bytes, sizeof bytes};
}

}  // namespace specimen
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
