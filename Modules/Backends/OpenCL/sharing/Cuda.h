#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

/// The few calls that Voxa makes to CUDA's driver, which is loaded at the first. Each throws DeviceError:
/// NoDevice without the driver, and OutOfDeviceMemory if that is the cause.
namespace voxa::detail::cuda {

using Address = std::uint64_t;
using Uuid = std::array<unsigned char, 16>;

int CountDevices();
Uuid UuidOf(int ordinal);

/// A device's primary context, which PyTorch, CuPy and JAX all use. It is never released.
class Context {
public:
  explicit Context(int ordinal);

  /// Each follows the work on the legacy default stream, and returns when it is done.
  void Copy(Address from, Address to, std::size_t bytes) const;
  void Write(const void* from, Address to, std::size_t bytes) const;
  void Read(Address from, void* to, std::size_t bytes) const;

  /// A kernel of this PTX, which stays loaded.
  void* Load(const std::string& ptx, const std::string& name) const;

  /// Queues it on the legacy default stream, with a grid of `groups` by `members`.
  void Launch(void* kernel, std::size_t groups, std::size_t members, std::size_t threads,
              void** arguments) const;

  /// Wait for the work on that stream, and for that on all streams.
  void FinishStream() const;
  void Finish() const;

private:
  friend class Allocation;

  int m_Ordinal;
  void* m_Handle = nullptr;
};

/// Device memory that another API can import.
class Allocation {
public:
  Allocation(const Context& context, std::size_t leastBytes);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  Address GetAddress() const { return m_Address; }
  std::size_t Bytes() const { return m_Bytes; }

  /// A new POSIX descriptor, which the caller owns.
  int Export() const;

private:
  void Free() noexcept;

  const Context& m_Context;
  std::size_t m_Bytes = 0;
  std::uint64_t m_Handle = 0;
  Address m_Address = 0;
};

} // namespace voxa::detail::cuda
