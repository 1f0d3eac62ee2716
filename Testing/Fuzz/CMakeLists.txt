# Needs Clang. Only the formats and this folder are instrumented: the DICOM helper limits its own memory, which
# AddressSanitizer cannot bear.
set(instrumentation -fno-omit-frame-pointer -fsanitize=address,undefined,fuzzer-no-link
                    -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
target_compile_options(VoxaFormats PRIVATE ${instrumentation})

set(transforms ${Voxa_SOURCE_DIR}/Modules/Formats/src/transforms)
set(pointwise ${Voxa_SOURCE_DIR}/Modules/Filters/pointwise)
add_executable(VoxaFuzzer Fuzzer.cpp Targets.cpp WithoutItk.cpp ${transforms}/MatlabTransforms.cpp
               ${transforms}/TextTransforms.cpp ${Voxa_SOURCE_DIR}/Modules/Frontend/Samples.cpp
               ${pointwise}/Parser.cpp ${pointwise}/Tokens.cpp)
set_target_properties(VoxaFuzzer PROPERTIES OUTPUT_NAME voxa-fuzzer)
voxa_set_compile_options(VoxaFuzzer)
voxa_place(VoxaFuzzer ${CMAKE_INSTALL_BINDIR})
target_compile_options(VoxaFuzzer PRIVATE ${instrumentation})
target_link_options(VoxaFuzzer PRIVATE -fsanitize=address,undefined,fuzzer)
target_link_libraries(VoxaFuzzer PRIVATE VoxaFormats VoxaCore)
