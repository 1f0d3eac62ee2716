// Moves whole arrays between the host and the device, outside any run.

#include "Runtime/DeviceCopies.h"

#include <algorithm>
#include <utility>

#include "Backends/OpenCL/OpenCLBackend.h"
#include "Core/HostCopy.h"
#include "Runtime/DeviceTurn.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/Executor.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail {

namespace {

using Members = std::vector<std::pair<Array*, std::int64_t>>;

/// Null unless they are all on one device alone, and it has room.
std::shared_ptr<Memory> StackOnDevice(const Members& members, const Volume& shape,
                                      const Threads& threads) try {
  if (!std::all_of(members.begin(), members.end(),
                   [](const auto& member) { return member.first->hostIsStale && member.first->device; })) {
    return nullptr;
  }
  const DeviceTurn turn(false);
  const std::unique_ptr<DeviceProcessor> device = opencl::OpenOwnerOf(*members[0].first->device, threads);
  // Each member is a slice of these volumes.
  const std::int64_t pixels = shape.box.Pixels();
  const Volume stack = device->Allocate({shape.format, {{}, {pixels, 1, shape.batch}}});
  for (std::int64_t place = 0; place < shape.batch; ++place) {
    const auto& [array, member] = members[place];
    if (!device->Owns(*array->device)) {
      return nullptr;
    }
    device->Copy(
        {shape.format, {{0, 0, place - member}, {pixels, 1, array->host.batch}}, nullptr, array->device},
        {{0, 0, place}, {pixels, 1, 1}}, stack);
  }
  device->Finish();
  return stack.memory;
} catch (const DeviceError&) {
  return nullptr;
}

bool FollowEachOther(const Members& members) {
  const auto& [array, first] = members[0];
  const std::byte* next = array->host.Members(first, 1).host;
  return std::all_of(members.begin(), members.end(), [&, owner = array](const auto& member) {
    const Volume& host = member.first->host;
    return host.memory == owner->host.memory &&
           host.Members(member.second, 1).host == std::exchange(next, next + host.MemberBytes());
  });
}

} // namespace

std::shared_ptr<Memory> Upload(const Volume& host, DeviceProcessor& device) {
  const Volume copy = device.Allocate(host);
  device.PlanUploads({{host, copy.box}});
  device.UploadNext(copy);
  device.Finish();
  device.StartOver();
  return copy.memory;
}

Array Stack(const Members& members, const Threads& threads, std::uint64_t& downloadedBytes) {
  const auto& [first, firstMember] = members[0];
  Volume stack = first->host.WithoutPixels();
  stack.batch = static_cast<std::int64_t>(members.size());
  std::int64_t place = 0;
  if (first->host.batch == stack.batch &&
      std::all_of(members.begin(), members.end(),
                  [&, whole = first](const auto& member) { return member == std::pair(whole, place++); })) {
    return *first;
  }
  if (std::shared_ptr<Memory> memory = StackOnDevice(members, stack, threads)) {
    return {stack, std::move(memory), true};
  }
  for (const auto& member : members) {
    downloadedBytes += Refresh(*member.first, threads);
  }
  if (FollowEachOther(members)) {
    return {
        {stack.format, stack.box, first->host.Members(firstMember, 1).host, first->host.memory, stack.batch}};
  }
  EnsureHostBuffer(stack);
  for (place = 0; place < stack.batch; ++place) {
    CopyPixels(threads, members[place].first->host.Members(members[place].second, 1),
               stack.Members(place, 1));
  }
  return {stack};
}

void TryUpload(Array& array, const Threads& threads, const BackendRequest& request) {
  if (array.device || request.backend == Backend::CPU || request.backend == Backend::ITK) {
    return;
  }
  try {
    const DeviceTurn turn(false);
    array.device = Upload(array.host, *opencl::Open(threads, nullptr, request.device));
  } catch (const DeviceError&) {
    // The pixels stay on the host, where filters can use them all the same.
  }
}

std::uint64_t Refresh(Array& array, const Threads& threads) {
  if (!array.hostIsStale) {
    return 0;
  }
  EnsureHostBuffer(array.host);
  try {
    if (!array.device) {
      throw DeviceError("an earlier download failed");
    }
    const std::unique_ptr<DeviceProcessor> device = opencl::OpenOwnerOf(*array.device, threads);
    device->Download(array.OnDevice(), array.host.box, array.host);
    device->Finish();
  } catch (const DeviceError& error) {
    array.device = nullptr;
    throw Error(std::string("the only copy of an image was lost with the device: ") + error.what());
  }
  array.hostIsStale = false;
  return array.host.Bytes();
}

} // namespace voxa::detail
