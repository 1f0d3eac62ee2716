#define CATCH_CONFIG_RUNNER
#include <itkObject.h>

#include <catch2/catch.hpp>

int main(int argc, char** argv) {         // NOLINT(bugprone-exception-escape)
  itk::Object::GlobalWarningDisplayOff(); // Stock ITK warns of each Gaussian kernel that it cuts off.
  return Catch::Session().run(argc, argv);
}
