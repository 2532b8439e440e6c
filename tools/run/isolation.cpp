#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include "run/process.h"
#include "run/stop.h"

namespace shadeport::run {
namespace {

/// Carries outcomes from the child to its parent. One function describes the fields for both directions.
class Channel {
 public:
  Channel(int descriptor, bool writing) : file_(fdopen(descriptor, writing ? "w" : "r")), writing_(writing) {}
  ~Channel() { std::fclose(file_); }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  /// False when the other end is gone.
  bool transfer(Outcome& outcome, bool& isLast) {
    value(isLast);
    value(outcome.status);
    sequence(outcome.message);
    buffers(outcome.buffers);
    sequence(outcome.printed);
    value(outcome.statistics);
    if (writing_) std::fflush(file_);
    return open_;
  }

 private:
  void bytes(void* data, size_t size) {
    if (size == 0 || !open_) return;
    open_ = (writing_ ? std::fwrite(data, 1, size, file_) : std::fread(data, 1, size, file_)) == size;
  }

  template <typename T>
  void value(T& item) {
    bytes(&item, sizeof item);
  }

  template <typename Sequence>
  void sequence(Sequence& items) {
    size_t size = items.size();
    value(size);
    items.resize(size);
    bytes(items.data(), size);
  }

  void buffers(Buffers& items) {
    size_t count = items.size();
    value(count);
    auto next = items.begin();
    for (size_t index = 0; index < count && open_; ++index) {
      Binding binding = writing_ ? next++->first : Binding{};
      value(binding);
      sequence(items[binding]);
    }
  }

  std::FILE* file_;
  bool writing_;
  bool open_ = true;
};

[[noreturn]] void serve(int descriptor, size_t first, size_t count, const std::function<Outcome(size_t)>& work,
                        std::chrono::seconds timeLimit) {
  Channel channel(descriptor, true);
  std::signal(SIGALRM, SIG_DFL);
  for (size_t index = first; index < count; ++index) {
    alarm(timeLimit.count());
    Outcome outcome;
    bool threw = false;
    try {
      outcome = work(index);
    } catch (const Stop& stop) {
      outcome = {stop.status, stop.what()};
    } catch (const std::exception& error) {
      outcome = {Status::Failed, error.what()};
      threw = true;
    }
    alarm(0);
    // An error such as a GPU fault can spoil the whole process.
    if (!channel.transfer(outcome, threw) || threw) break;
  }
  // The parent's exit handlers and unflushed output are not ours to run.
  _exit(0);
}

std::string describeEnd(int status, std::chrono::seconds timeLimit) {
  if (!WIFSIGNALED(status)) return fmt::format("the run exited early, with status {}", WEXITSTATUS(status));
  if (WTERMSIG(status) != SIGALRM) return fmt::format("the run crashed: {}", strsignal(WTERMSIG(status)));
  return fmt::format("the run did not end within {} s (SHADEPORT_RUN_TIMEOUT sets the limit)", timeLimit.count());
}

}  // namespace

std::chrono::seconds dispatchTimeLimit() {
  const char* text = std::getenv("SHADEPORT_RUN_TIMEOUT");
  const long seconds = text ? std::strtol(text, nullptr, 10) : 0;
  return std::chrono::seconds(seconds > 0 ? seconds : 60);
}

std::vector<Outcome> runIsolated(size_t count, const std::function<Outcome(size_t)>& work,
                                 std::chrono::seconds timeLimit) {
  std::vector<Outcome> outcomes;
  while (outcomes.size() < count) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0) serve(ends[1], outcomes.size(), count, work, timeLimit);

    Channel channel(ends[0], false);
    bool retired = false;
    for (Outcome outcome; !retired && outcomes.size() < count && channel.transfer(outcome, retired); outcome = {}) {
      outcomes.push_back(std::move(outcome));
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (!retired && outcomes.size() < count) outcomes.push_back({Status::Failed, describeEnd(status, timeLimit)});
  }
  return outcomes;
}

}  // namespace shadeport::run
