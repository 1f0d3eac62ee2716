#include <itk_H5Cpp.h>

#include "Core/System.h"
#include "files/File.h"
#include "transforms/StoredTransform.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::formats {
namespace {

bool Has(const H5::Group& group, const std::string& name) {
  return H5Lexists(group.getId(), name.c_str(), H5P_DEFAULT) > 0;
}

/// HDF5 would open any file that a link or a data set names. ITK writes neither.
void RequireInside(bool isInside, const std::string& name) {
  if (!isInside) {
    throw Error("its " + name + " is a link or is stored in another file, which Voxa does not follow");
  }
}

H5::Group OpenGroup(const H5::Group& group, const std::string& name) {
  RequireInside(group.getLinkInfo(name).type == H5L_TYPE_HARD, name);
  return group.openGroup(name);
}

H5::DataSet OpenDataSet(const H5::Group& group, const std::string& name) {
  RequireInside(group.getLinkInfo(name).type == H5L_TYPE_HARD, name);
  H5::DataSet data = group.openDataSet(name);
  const H5::DSetCreatPropList storage = data.getCreatePlist();
  RequireInside(storage.getExternalCount() == 0 && storage.getLayout() != H5D_VIRTUAL, name);
  return data;
}

std::optional<std::vector<double>> ReadNumbers(const H5::Group& group, const std::string& what) {
  for (const char* prefix : {"Transform", "Tranform"}) { // ITK 4 misspelt it.
    if (Has(group, prefix + what)) {
      const H5::DataSet data = OpenDataSet(group, prefix + what);
      const auto count = static_cast<std::uint64_t>(data.getSpace().getSimpleExtentNpoints());
      if (count > HostMemoryBytes() / sizeof(double)) {
        throw Error("it claims " + std::to_string(count) +
                    " parameters, more than this machine's memory holds");
      }
      std::vector<double> numbers(count);
      if (count != 0) {
        data.read(numbers.data(), H5::PredType::NATIVE_DOUBLE);
      }
      return numbers;
    }
  }
  return std::nullopt;
}

std::string ReadType(const H5::Group& group) {
  const H5::DataSet data = OpenDataSet(group, "TransformType");
  std::string type;
  if (data.getSpace().getSimpleExtentNpoints() == 1) {
    data.read(type, data.getStrType());
  }
  return type.substr(0, type.find('\0'));
}

} // namespace

std::vector<StoredTransform> ReadHdf5Transforms(const std::filesystem::path& path) try {
  const File readable(path, "rb"); // It names the cause better than HDF5 does.
  H5::Exception::dontPrint();
  if (!H5::H5File::isHdf5(path.c_str())) {
    throw Error("it is not an HDF5 file");
  }
  const H5::Group root = H5::H5File(path.c_str(), H5F_ACC_RDONLY).openGroup("/");
  if (!Has(root, "TransformGroup")) {
    throw Error("it is not one of ITK's transform files: it has no TransformGroup");
  }
  const H5::Group all = OpenGroup(root, "TransformGroup");
  std::vector<StoredTransform> transforms;
  while (transforms.size() < all.getNumObjs()) {
    const H5::Group group = OpenGroup(all, std::to_string(transforms.size()));
    transforms.push_back(
        {ReadType(group), ReadNumbers(group, "Parameters"), ReadNumbers(group, "FixedParameters")});
  }
  return transforms;
} catch (const H5::Exception& error) {
  throw Error("it is truncated or corrupt: " + error.getDetailMsg());
}

void WriteHdf5Transforms(const std::vector<StoredTransform>& transforms,
                         const std::filesystem::path& path) try {
  constexpr hsize_t kMostInDouble = 12; // More are a field, which has only the digits of float.
  H5::Exception::dontPrint();
  H5::H5File file(path.c_str(), H5F_ACC_TRUNC);
  {
    const H5::Group all = file.createGroup("TransformGroup");
    for (std::size_t number = 0; number < transforms.size(); ++number) {
      const StoredTransform& transform = transforms[number];
      const H5::Group group = all.createGroup(std::to_string(number));
      const auto add = [&](const char* name, const H5::DataType& type, hsize_t count) {
        return group.createDataSet(name, type, H5::DataSpace(1, &count));
      };
      const H5::StrType text(H5::PredType::C_S1, H5T_VARIABLE);
      add("TransformType", text, 1).write(transform.type, text);
      if (transform.parameters && transform.fixedParameters) {
        const H5::PredType& doubles = H5::PredType::NATIVE_DOUBLE;
        const hsize_t count = transform.parameters->size();
        add("TransformFixedParameters", doubles, transform.fixedParameters->size())
            .write(transform.fixedParameters->data(), doubles);
        add("TransformParameters", count > kMostInDouble ? H5::PredType::NATIVE_FLOAT : doubles, count)
            .write(transform.parameters->data(), doubles);
      }
    }
  }
  file.flush(H5F_SCOPE_GLOBAL);
  file.close();
} catch (const H5::Exception& error) {
  throw Error("HDF5 failed, and the disk may be full: " + error.getDetailMsg());
}

} // namespace voxa::detail::formats
