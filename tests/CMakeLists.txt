find_package(doctest REQUIRED)

# The tests' own code takes far longer to optimise than to run.
add_compile_options($<$<CONFIG:Release>:-O0>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC doctest::doctest specimen_formats specimen_warnings)
target_compile_definitions(test_support PUBLIC SPECIMEN_ROOT="${PROJECT_SOURCE_DIR}")
specimen_expose(test_support PUBLIC support ${CMAKE_CURRENT_SOURCE_DIR}/support)

# One program for each folder of tests, which mirror the layers. Cases are written in the input languages, so all
# of them may use `formats`.
foreach(layer base model eval formats normal logic ground engine jobs report workspace cli)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(sources)
    add_executable(test_${layer} ${sources})
    target_link_libraries(test_${layer} PRIVATE test_support specimen_${layer} nlohmann_json::nlohmann_json pugixml::pugixml)
    add_test(NAME ${layer} COMMAND test_${layer})
  endif()
endforeach()

# Through the shared library, as its users link it.
file(GLOB sources CONFIGURE_DEPENDS api/*.cpp)
add_executable(test_api ${sources})
target_link_libraries(test_api PRIVATE test_support specimen::specimen nlohmann_json::nlohmann_json)
add_test(NAME api COMMAND test_api)

# ATL, from its text to its outputs.
file(GLOB sources CONFIGURE_DEPENDS atl/*.cpp)
add_executable(test_atl ${sources})
target_link_libraries(test_atl PRIVATE test_support specimen_cli nlohmann_json::nlohmann_json)
add_test(NAME atl COMMAND test_atl)

# Random problems, whose answers must be those of the evaluator and of brute force.
file(GLOB sources CONFIGURE_DEPENDS differential/*.cpp)
add_executable(test_differential ${sources})
target_link_libraries(test_differential PRIVATE test_support specimen_report)
add_test(NAME differential COMMAND test_differential)
