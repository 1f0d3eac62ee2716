# Tests of whole programs, which are shell scripts.

if(VOXA_BUILD_EXAMPLES)
  voxa_add_script("The examples smooth a volume and refuse bad files" examples.sh
                  $<TARGET_FILE_DIR:gpu_mean_smoothing> ${Voxa_SOURCE_DIR}/Data/brain_t1.nrrd)
  voxa_add_script("A separate project uses a moved installation" installed.sh ${Voxa_BINARY_DIR} -DITK_DIR=${ITK_DIR})
endif()
