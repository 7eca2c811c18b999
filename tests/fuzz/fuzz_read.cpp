// A libFuzzer target for the reader that SPECIMEN_FUZZ names: model (the default), expression, script, bounds or terms.
// An input may be accepted, refused or stopped at a limit; any other outcome is a finding.
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "base/stack.hpp"
#include "read/read.hpp"

namespace specimen {
namespace {

constexpr std::string_view modelText = R"(model M
enum Color { red, green }
dataType Point operations Point(x : Integer, y : Real) end
abstract class A attributes n : Integer  s : String  tags : Set(String)  color : Color  at : Point  other : A
operations
  twice(k : Integer) : Integer = k * 2 + n
  grow(k : Integer) : Integer begin self.n := self.n + k; result := self.n end
  rest() post: n = n@pre
constraints inv Positive: n > 0
end
class B < A attributes d : Real derived = n / 2 end
class C end
composition Has between A[0..1] role whole  C[*] role parts ordered end
association Keyed between B[0..1] qualifier (k : Integer)  C[*] role kept end
associationclass L between A[*] role left  A[*] role right attributes w : Real end)";

constexpr std::string_view stateText = "!create b : B\n!create c : C\n!insert (b, c) into Has\n!v := 1";

void readAs(std::string_view reader, std::string_view bytes) {
  Sources sources;
  std::vector<Diagnostic> warnings;
  try {
    const SourceFile& input = sources.add("input", bytes);
    const Model model = readModel(reader == "model" ? input : sources.add("model.use", modelText));
    const Control control{.deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1)};
    if (reader == "expression") {
      readExpression(input, readScript(model, sources.add("state.soil", stateText), sources, control, warnings));
    } else if (reader == "script") {
      // Made-up paths must not reach the files of the machine.
      if (bytes.find('/') == std::string_view::npos) readScript(model, input, sources, control, warnings);
    } else if (reader == "bounds") {
      readBounds(model, input, std::nullopt, warnings);
    } else if (reader == "terms") {
      readTerms(model, input);
    } else if (reader != "model") {
      throw std::invalid_argument("SPECIMEN_FUZZ names no reader");
    }
    render(warnings);
  } catch (const InputError&) {
    return;
  } catch (const LimitReached&) {
    return;
  } catch (const Stopped&) {
    return;
  }
}

}  // namespace
}  // namespace specimen

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const char* reader = std::getenv("SPECIMEN_FUZZ");
  const std::string bytes(data, data + size);
  specimen::runOnDeepStack([&] { specimen::readAs(reader != nullptr ? reader : "model", bytes); });
  return 0;
}
