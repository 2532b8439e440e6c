// Runs the commands of the README and the manual. docs/development.md says how a page marks its blocks.
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "support/files.h"

namespace shadeport::test {
namespace {

namespace fs = std::filesystem;

struct Block {
  std::string language;
  std::string mark;  ///< From the comment above it.
  std::string text;
  size_t line = 0;
  bool followsBlock = false;

  std::optional<std::string> marked(std::string_view word) const {
    return mark.starts_with(word) ? std::optional(mark.substr(word.size())) : std::nullopt;
  }
};

/// An indented line is a block without a language.
std::vector<Block> blocksOf(const std::string& page) {
  std::vector<Block> blocks;
  std::istringstream lines(page);
  Block next;
  bool isInside = false;
  for (std::string line; std::getline(lines, line);) {
    ++next.line;
    if (line.starts_with("```")) {
      next.language = line.substr(3);
      if ((isInside = !isInside)) blocks.push_back(next);
      next = {.line = next.line, .followsBlock = true};
    } else if (isInside) {
      blocks.back().text += line + '\n';
    } else if (line.starts_with("<!-- ") && line.ends_with(" -->")) {
      next.mark = line.substr(5, line.size() - 9);
    } else if (!line.empty()) {
      if (line.starts_with("    ")) blocks.push_back({.text = line.substr(4) + '\n', .line = next.line});
      next = {.line = next.line};
    }
  }
  return blocks;
}

/// The lines without their comments.
std::vector<std::string> commandsIn(const std::string& text) {
  std::vector<std::string> commands;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    line = line.substr(0, line.find(" #"));
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty() && line[0] != '#') commands.push_back(line);
  }
  return commands;
}

/// A synopsis has a part in brackets.
bool looksRunnable(const std::string& line) {
  const auto starts = [&](const char* word) { return line.starts_with(word); };
  const auto programs = {"shadeport ", "shadeport-", "build/bin/", "tools/", "cmake ", "ctest ", "SHADEPORT_"};
  return std::ranges::any_of(programs, starts) && line.find(" [") == std::string::npos;
}

class Commands : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    for (const char* name : {"shaders", "examples", "tests", "docs"}) {
      // The test program itself reads them all as it starts.
      if (page_.find(name + std::string("/")) == std::string::npos &&
          page_.find("shadeport-tests") == std::string::npos)
        continue;
      fs::copy(sourcePath(name), folder_.path(name), fs::copy_options::recursive);
    }
    fs::create_directory(folder_.path("build"));
    fs::create_directory_symlink(programs_, folder_.path("build/bin"));
    if (page_.find("$SHADEPORT/") != std::string::npos || page_.find("$SHADEPORT\"") != std::string::npos) {
      const auto installed = shell("cmake --install \"$2/..\" --prefix \"$SHADEPORT\"");
      ASSERT_TRUE(installed.ok()) << installed.output;
    }
  }

  run::ProgramResult shell(const std::string& script) const {
    const std::string start =
        R"(cd "$1"; export PATH="$2:$PATH:$3" HOME="$1" SHADEPORT="$1/installed" SHADEPORT_SOURCE_DIR="$1"
unset GITHUB_WORKSPACE
)";
    return run::runProgram({"sh", "-ec", start + script, "sh", folder_.path(), programs_, sourcePath(".deps/bin")});
  }

  void runBlock(const Block& block, const Block* after) const {
    const run::ProgramResult result = shell(block.text);
    EXPECT_EQ(result.exitCode, std::stoi(block.marked("exit: ").value_or("0"))) << result.output;
    if (after == nullptr || !after->followsBlock || after->language != "text" || !after->mark.empty()) return;
    EXPECT_NE(result.output.find(after->text), std::string::npos) << "It printed:\n" << result.output;
  }

  const std::string page_ = contentsOf(sourcePath(GetParam()));
  const fs::path programs_ = fs::canonical(programPath(""));
  ScratchFolder folder_;
};

TEST_P(Commands, DoWhatThePageSays) {
  const std::vector<Block> blocks = blocksOf(page_);
  for (size_t i = 0; i < blocks.size(); ++i) {
    const Block& block = blocks[i];
    SCOPED_TRACE(GetParam() + ":" + std::to_string(block.line) + "\n" + block.text);
    if (const auto name = block.marked("file: ")) {
      folder_.write(*name, block.text);
    } else if (const auto original = block.marked("copy of: ")) {
      EXPECT_EQ(block.text, contentsOf(sourcePath(*original)));
    } else if (const auto script = block.marked("run by: ")) {
      for (const std::string& command : commandsIn(block.text)) {
        EXPECT_NE(contentsOf(sourcePath(*script)).find(command), std::string::npos) << *script << " lacks " << command;
      }
    } else if (block.language == "sh") {
      if (!block.marked("not run: ")) runBlock(block, i + 1 < blocks.size() ? &blocks[i + 1] : nullptr);
    } else if (block.language.empty() || block.language == "bash" || block.language == "shell") {
      EXPECT_FALSE(std::ranges::any_of(commandsIn(block.text), looksRunnable)) << "Put commands in a ```sh block.";
    }
  }
}

std::vector<std::string> pages() {
  std::vector<std::string> names = {"README.md"};
  for (const fs::directory_entry& file : fs::directory_iterator(sourcePath("docs"))) {
    if (file.path().extension() == ".md") names.push_back("docs/" + file.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Manual, Commands, testing::ValuesIn(pages()), [](const auto& page) {
  std::string name = fs::path(page.param).stem().string();
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace shadeport::test
