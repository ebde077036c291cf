cmake_minimum_required(VERSION 3.25)
project(Bucketscope VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-semantic-interposition)
add_link_options(-Wl,--as-needed)

find_package(Arrow REQUIRED)
find_package(ArrowCompute REQUIRED)
find_package(Parquet REQUIRED)
find_library(AWS_CORE_LIBRARY aws-cpp-sdk-core REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_library(ORC_LIBRARY orc REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Qt6 6.8 REQUIRED COMPONENTS Charts Concurrent Svg Test Widgets)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(core PUBLIC BUCKETSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(core
    PUBLIC Arrow::arrow_shared ArrowCompute::arrow_compute_shared fmt::fmt
        nlohmann_json::nlohmann_json Threads::Threads
    PRIVATE Parquet::parquet_shared ${ORC_LIBRARY} ${AWS_CORE_LIBRARY}
        hwy::hwy ICU::i18n ICU::uc OpenSSL::Crypto ZLIB::ZLIB)

file(GLOB cli_sources CONFIGURE_DEPENDS app/cli/*.cpp)
add_executable(bucketscope-cli ${cli_sources})
target_link_libraries(bucketscope-cli PRIVATE core CLI11::CLI11)

file(GLOB_RECURSE ui_sources CONFIGURE_DEPENDS ui/*.cpp ui/*.h)
add_library(ui STATIC ${ui_sources})
# Without the second property, moc misses a file that is added after the first build.
set_target_properties(ui PROPERTIES AUTOMOC ON AUTOGEN_TARGET_DEPENDS "${ui_sources}")
# Qt's `signals` macro breaks Arrow's headers.
target_compile_definitions(ui PUBLIC QT_NO_KEYWORDS)
target_link_libraries(ui PUBLIC core Qt6::Charts Qt6::Concurrent Qt6::Svg Qt6::Widgets)
# Widgets and tests gain nothing from -O2, and build much faster without it.
target_compile_options(ui PRIVATE -O1)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} resources/*)
if(resources)
    qt_add_resources(ui resources PREFIX / BASE resources FILES ${resources})
endif()

add_executable(bucketscope app/window/Main.cpp)
target_link_libraries(bucketscope PRIVATE ui)

add_custom_target(programs DEPENDS bucketscope bucketscope-cli)

include(GNUInstallDirs)
set_target_properties(bucketscope bucketscope-cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS bucketscope bucketscope-cli)
install(FILES packaging/bucketscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES packaging/bucketscope.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo
    RENAME org.bucketscope.Bucketscope.metainfo.xml)
install(FILES resources/icons/bucketscope.svg
    DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/bucketscope)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/bucketscope)

option(BUILD_TESTING "Build the tests and the window's benchmark" ON)
if(NOT BUILD_TESTING)
    return()
endif()

enable_testing()
# One binary for each folder, and one CTest entry for each test class in it.
function(add_test_folder folder library)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS tests/${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/Driver\\.cpp$")
    add_executable(${folder}-tests ${sources})
    set_target_properties(${folder}-tests PROPERTIES AUTOMOC ON AUTOGEN_TARGET_DEPENDS "${sources}")
    target_link_libraries(${folder}-tests PRIVATE ${library} test-support)
    list(FILTER sources INCLUDE REGEX "Test\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        add_test(NAME ${name} COMMAND ${folder}-tests ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT
            "QT_QPA_PLATFORM=offscreen;BUCKETSCOPE_TESTS=${PROJECT_SOURCE_DIR}/tests")
    endforeach()
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS tests/support/*.cpp)
add_library(test-support STATIC ${support_sources})
target_compile_definitions(test-support PUBLIC QT_NO_KEYWORDS)
target_compile_options(test-support PUBLIC -O0)
target_link_libraries(test-support PUBLIC core Qt6::Test)
add_library(ui-driver STATIC tests/ui/Driver.cpp)
target_link_libraries(ui-driver PUBLIC ui test-support)
add_test_folder(core core)
add_test_folder(ui ui-driver)
add_dependencies(core-tests bucketscope-cli)

file(GLOB window_bench_sources CONFIGURE_DEPENDS tests/bench/window/*.cpp)
add_executable(window-bench ${window_bench_sources})
target_link_libraries(window-bench PRIVATE ui-driver)
add_dependencies(window-bench bucketscope-cli)
