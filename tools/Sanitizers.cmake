# Turns the build into one under the sanitizers in SANITIZE. tools/harden includes it with
# CMAKE_PROJECT_INCLUDE.
set(CMAKE_CXX_FLAGS_SANITIZED "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
add_compile_options(-fsanitize=${SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -w)
add_link_options(-fsanitize=${SANITIZE})

function(finish_sanitized_build)
    # Parsing these is half the work of most files.
    set(common <algorithm> <filesystem> <functional> <map> <mutex> <optional> <ranges> <set>
        <stop_token> <variant> <arrow/array.h> <arrow/record_batch.h> <arrow/result.h> <fmt/format.h>)
    target_precompile_headers(core PRIVATE ${common})
    target_precompile_headers(core-tests PRIVATE ${common} <QTest>)
    target_precompile_headers(ui PRIVATE ${common} <QtWidgets>)
    target_precompile_headers(ui-tests PRIVATE ${common} <QtWidgets> <QTest>)
    target_compile_options(ui PRIVATE -O0)
    if(SANITIZE MATCHES address)
        target_compile_options(core PRIVATE -fsanitize=fuzzer-no-link)
        add_executable(fuzzer tests/support/FuzzTargets.cpp tests/support/FaultyStorage.cpp
            tests/support/DiskImage.cpp)
        target_link_libraries(fuzzer PRIVATE core)
        target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
    endif()
endfunction()
cmake_language(DEFER CALL finish_sanitized_build)
