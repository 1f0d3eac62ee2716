# Tests of whole programs, which are shell scripts.

function(voxa_add_script name script)
  add_test(NAME "${name}" COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties("${name}" PROPERTIES LABELS programs SKIP_REGULAR_EXPRESSION "SKIPPED:"
                       ENVIRONMENT "${test_environment};BACKENDS=cpu $<$<BOOL:${VOXA_WITH_OPENCL}>:opencl>")
endfunction()

if(VOXA_BUILD_EXAMPLES)
  voxa_add_script("The examples smooth a volume and refuse bad files" examples.sh
                  $<TARGET_FILE_DIR:gpu_mean_smoothing> ${Voxa_SOURCE_DIR}/Data/brain_t1.nrrd)
  voxa_add_script("A separate project uses a moved installation" installed.sh ${Voxa_BINARY_DIR} -DITK_DIR=${ITK_DIR})
endif()
