#include "run/sim/guarded_buffer.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <system_error>

#include "run/sim/fault.h"

namespace shadeport::run::sim {
namespace {

constexpr size_t kGuardBytes = size_t{1} << 30;
constexpr size_t kLargestAlignment = 16;

size_t roundUp(size_t size, size_t step) { return (size + step - 1) / step * step; }

}  // namespace

std::byte* reserveAddresses(size_t size) {
  void* memory = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot reserve memory");
  return static_cast<std::byte*>(memory);
}

GuardedBuffer::GuardedBuffer(std::string name, const Bytes& bytes, bool writable)
    : name_(std::move(name)),
      size_(bytes.size()),
      pagesSize_(roundUp(size_, sysconf(_SC_PAGESIZE))),
      pages_(reserveAddresses(pagesSize_ + 2 * kGuardBytes) + kGuardBytes),
      data_(pages_ + pagesSize_ - roundUp(size_, kLargestAlignment)) {
  mprotect(pages_, pagesSize_, PROT_READ | PROT_WRITE);
  std::memset(pages_, kPoison, pagesSize_);
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<uint8_t*>(data_));
  if (!writable) mprotect(pages_, pagesSize_, PROT_READ);
}

GuardedBuffer::~GuardedBuffer() { munmap(pages_ - kGuardBytes, pagesSize_ + 2 * kGuardBytes); }

Bytes GuardedBuffer::contents() const {
  const auto checkUntouched = [this](const std::byte* begin, const std::byte* end) {
    for (const std::byte* byte = begin; byte != end; ++byte) {
      if (*byte != std::byte{kPoison}) throw Fault(*explain(byte));
    }
  };
  checkUntouched(pages_, data_);
  checkUntouched(data_ + size_, pages_ + pagesSize_);
  const auto* first = reinterpret_cast<const uint8_t*>(data_);
  return {first, first + size_};
}

std::optional<std::string> GuardedBuffer::explain(const void* address) const {
  if (address < pages_ - kGuardBytes || address >= pages_ + pagesSize_ + kGuardBytes) return std::nullopt;
  const ptrdiff_t offset = static_cast<const std::byte*>(address) - data_;
  if (offset >= 0 && static_cast<size_t>(offset) < size_) return fmt::format("a write to read-only '{}'", name_);
  return fmt::format("an access out of bounds, at byte {} of '{}', which has {}", offset, name_, size_);
}

}  // namespace shadeport::run::sim
