add_library(specimen_warnings INTERFACE)
target_compile_options(specimen_warnings INTERFACE
  -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wold-style-cast -Wnon-virtual-dtor
  # GCC's plain -Wshadow objects to a scoped enumerator that has the name of some type in its batch.
  $<IF:$<CXX_COMPILER_ID:GNU>,-Wshadow=local,-Wshadow>
  # Designated initialisers leave out the members that keep their defaults.
  -Wno-missing-field-initializers
  # GCC 12 reports these inside std::string, std::variant and std::optional when it optimises (GCC bugs 105329, 80635).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>
  # In a batch, GCC takes each source file for a header.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
  # Clang blames each caller of std::stable_sort for a deprecated function that GCC 12's library uses in it.
  $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
  $<$<BOOL:${SPECIMEN_WERROR}>:-Werror>)

# Lets `target` include the headers in `folder` as "name/...", without also exposing the folder's siblings.
function(specimen_expose target visibility name folder)
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${folder} ${root}/${name} SYMBOLIC)
  target_include_directories(${target} ${visibility} ${root})
endfunction()

# A layer sees the headers of the layers ABOVE it and no others. What it USES stays hidden from the layers below.
# It is compiled in one piece, but for the folders that are set APART, each of which is a piece of its own.
function(specimen_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "ABOVE;APART;USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(specimen_${name} STATIC ${sources})
  set_target_properties(specimen_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
  foreach(folder IN LISTS layer_APART)
    file(GLOB_RECURSE apart ${PROJECT_SOURCE_DIR}/src/${name}/${folder}/*.cpp)
    set_source_files_properties(${apart} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  target_link_libraries(specimen_${name} PUBLIC ${layer_ABOVE} PRIVATE ${layer_USES} specimen_warnings)
  # The layers also make up the shared library, which exports only what include/specimen declares.
  set_target_properties(specimen_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  specimen_expose(specimen_${name} PUBLIC ${name} ${PROJECT_SOURCE_DIR}/src/${name})
endfunction()
