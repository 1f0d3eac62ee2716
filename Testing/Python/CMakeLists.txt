voxa_add_pytest("The Python package" --ignore test_cluster.py --ignore test_registration.py
                --ignore test_several_devices.py --ignore test_tensors.py)
voxa_add_pytest("Registration in Python and the command" test_registration.py)
voxa_add_pytest("The Python package on a Dask cluster" test_cluster.py)
# JAX's threads would make the other tests' forks unsafe.
voxa_add_pytest("Tensors, and several devices" test_several_devices.py test_tensors.py)
if(VOXA_WITH_OPENCL)
  set_property(TEST "Tensors, and several devices" APPEND PROPERTY ENVIRONMENT
               FAULTY_DRIVER=$<TARGET_FILE:faulty_driver>)
endif()
if(VOXA_BUILD_COMMAND)
  add_subdirectory(../Docs Docs)
  add_subdirectory(../Formats Formats)
endif()
