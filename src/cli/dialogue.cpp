#include "cli/dialogue.hpp"

#include <fmt/format.h>
#include <histedit.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <clocale>
#include <cstdio>
#include <cwchar>
#include <new>
#include <set>
#include <utility>

#include "base/system/descriptor.hpp"

namespace specimen {
namespace {

/// Reads lines from the process's terminal, with editing, history and completion.
class LineEditor {
 public:
  /// The input ends when `control` stops.
  LineEditor(const Simulator& simulator, Control control) : simulator_(simulator), control_(std::move(control)) {
    // libedit encodes text as the locale says, and all of Specimen's is UTF-8 whatever the environment's locale is.
    std::setlocale(LC_CTYPE, "C.UTF-8");
    editor_.reset(el_init("specimen", stdin, stdout, stderr));
    EditLine* editor = editor_.get();
    if (editor == nullptr || !lines_) throw std::bad_alloc();
    constexpr int rememberedLines = 1'000;
    HistEvent event;
    history(lines_.get(), &event, H_SETSIZE, rememberedLines);
    history(lines_.get(), &event, H_SETUNIQUE, 1);
    el_set(editor, EL_CLIENTDATA, this);
    el_set(editor, EL_PROMPT, promptOf);
    el_set(editor, EL_GETCFN, readKey);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_HIST, history, lines_.get());
    el_set(editor, EL_ADDFN, "complete", "Complete the word", complete);
    el_set(editor, EL_ADDFN, "cancel", "Drop the line", cancel);
    for (const auto& [key, action] :
         {std::pair{"^I", "complete"}, {"^C", "cancel"}, {"^R", "em-inc-search-prev"}, {"^W", "ed-delete-prev-word"}}) {
      el_set(editor, EL_BIND, key, action, nullptr);
    }
    el_source(editor, nullptr);
  }
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;

  /// Without its end. Nothing at the end of input; Ctrl-C gives the empty line.
  std::optional<std::string> read() {
    // While a line is edited, Ctrl-C is a key: a signal would go to another thread than the one that reads. libedit
    // restores the terminal when the line ends.
    el_set(editor_.get(), EL_PREP_TERM, 1);
    if (termios modes{}; tcgetattr(STDIN_FILENO, &modes) == 0) {
      modes.c_cc[VINTR] = _POSIX_VDISABLE;
      tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    }
    int length = 0;
    const char* typed = el_gets(editor_.get(), &length);
    if (std::exchange(isCancelled_, false)) return "";
    if (typed == nullptr) return std::nullopt;
    std::string line = typed;
    if (line.ends_with('\n')) line.pop_back();
    HistEvent event;
    if (!line.empty()) history(lines_.get(), &event, H_ENTER, line.c_str());
    return line;
  }

 private:
  static LineEditor& of(EditLine* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<LineEditor*>(self);
  }

  static char* promptOf(EditLine* editor) { return of(editor).prompt_.data(); }

  /// Gives 0 at the end of the input. libedit's own reader would wait for ever.
  static int readKey(EditLine* editor, wchar_t* key) try {
    constexpr auto illFormed = static_cast<std::size_t>(-1);
    constexpr auto incomplete = static_cast<std::size_t>(-2);
    std::mbstate_t state{};
    for (char byte = 0; readSome(STDIN_FILENO, {&byte, 1}, of(editor).control_) == 1U;) {
      const std::size_t length = std::mbrtowc(key, &byte, 1, &state);
      if (length == illFormed) *key = L'\uFFFD';
      if (length != incomplete) return 1;
    }
    return 0;
  } catch (const Stopped&) {
    return 0;
  }

  static unsigned char cancel(EditLine* editor, int /*key*/) {
    of(editor).isCancelled_ = true;
    std::fputs("^C\n", stdout);
    return CC_NEWLINE;
  }

  static bool isInWord(char byte) {
    return byte == '_' || std::isalnum(static_cast<unsigned char>(byte)) != 0 || (byte & 0x80) != 0;
  }

  static unsigned char complete(EditLine* editor, int /*key*/) {
    const LineInfo* line = el_line(editor);
    const std::string typed(line->buffer, line->cursor);
    const std::size_t start = typed.rend() - std::find_if_not(typed.rbegin(), typed.rend(), isInWord);
    const std::string word = typed.substr(start);
    std::set<std::string> fitting;
    for (std::string& choice : of(editor).simulator_.completions(typed.substr(0, start))) {
      if (choice.starts_with(word)) fitting.insert(std::move(choice));
    }
    if (fitting.empty()) return CC_ERROR;
    const std::string& first = *fitting.begin();
    auto shared = std::ranges::mismatch(first, *fitting.rbegin()).in1;
    while (shared != first.end() && (*shared & 0xC0) == 0x80) --shared;
    const std::string added = std::string(first.begin(), shared).substr(word.size());
    if (!added.empty()) return el_insertstr(editor, added.c_str()) == 0 ? CC_REFRESH : CC_ERROR;
    if (fitting.size() > 1) fmt::print("\n{}\n", fmt::join(fitting, "  "));
    return fitting.size() > 1 ? CC_REDISPLAY : CC_NORM;
  }

  const Simulator& simulator_;
  Control control_;
  std::string prompt_ = "> ";
  std::unique_ptr<::History, decltype(&history_end)> lines_{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor_{nullptr, el_end};
  bool isCancelled_ = false;
};

}  // namespace

std::string converse(Simulator& simulator, const Console& console, ProgressLine& progress, const Control& control) {
  std::string undecided;
  const auto survive = [&](const std::function<void()>& work) {
    undecided.clear();
    try {
      attempt(undecided, work);
    } catch (const InputError& error) {
      progress.clear();
      console.complain(render(error.diagnostics()));
    }
    progress.clear();
    console.out.flush();
    console.forgetInterrupt();
    if (!undecided.empty() && !control.shouldStop()) console.complain("undecided: " + std::exchange(undecided, ""));
  };
  survive([&] {
    simulator.showAll();
    console.out << "Type 'help' for the commands. Tab completes a name.\n";
  });
  LineEditor editor(simulator, {.deadline = control.deadline});
  while (!simulator.hasQuit() && undecided.empty()) {
    const std::optional<std::string> typed = editor.read();
    if (!typed) {
      console.out << '\n';
      console.forgetInterrupt();
      attempt(undecided, [&] { control.throwIfStopped(); });
      break;
    }
    survive([&] { simulator.enter(*typed); });
  }
  return undecided;
}

}  // namespace specimen
