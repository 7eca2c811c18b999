cmake_minimum_required(VERSION 3.25)
project(specimen VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(SPECIMEN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SPECIMEN_WERROR "Treat warnings as errors" OFF)

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(nlohmann_json REQUIRED)
find_package(pegtl REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

include(cmake/Layers.cmake)

specimen_layer(base ABOVE fmt::fmt USES ICU::uc Threads::Threads)
specimen_layer(model ABOVE specimen_base USES Boost::headers)
specimen_layer(eval ABOVE specimen_model USES Boost::headers ICU::uc ICU::i18n)
specimen_layer(read ABOVE specimen_eval USES Boost::headers ICU::uc taocpp::pegtl)
specimen_layer(logic ABOVE specimen_model USES Boost::headers PkgConfig::Z3 Threads::Threads)
specimen_layer(ground ABOVE specimen_eval specimen_logic USES Boost::headers)
specimen_layer(search ABOVE specimen_ground USES Boost::headers)
specimen_layer(jobs ABOVE specimen_search specimen_read)
specimen_layer(write ABOVE specimen_jobs USES nlohmann_json::nlohmann_json)
specimen_layer(cli ABOVE specimen_write USES CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)

specimen_expose(specimen_read PRIVATE grammars ${PROJECT_SOURCE_DIR}/grammars)
target_include_directories(specimen_base PUBLIC include)
set_source_files_properties(src/base/version.cpp PROPERTIES COMPILE_DEFINITIONS SPECIMEN_VERSION="${PROJECT_VERSION}")

add_library(specimen_library INTERFACE)
target_link_libraries(specimen_library INTERFACE specimen_write)
add_library(specimen::specimen ALIAS specimen_library)

add_executable(specimen src/main.cpp)
target_link_libraries(specimen PRIVATE specimen_cli specimen_warnings)

if(SPECIMEN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
