#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace interlude::terminal {

enum class Tone { plain, strong, quiet, good, warning, danger };

/// Lines composed for one channel: wrapped if it is a terminal, and coloured if that is wanted.
/// All text given to it must be safe to show.
class Page {
 public:
  /// Without `columns` nothing is wrapped, so that a script finds each sentence on one line.
  Page(std::optional<size_t> columns, bool colours) : columns_(columns), colours_(colours) {}

  std::string paint(std::string_view text, Tone tone) const;

  /// As it is. A link goes this way, so that it can be copied in one piece.
  Page& line(std::string_view text = {});
  Page& paragraph(std::string_view text, Tone tone = Tone::plain, size_t indent = 0);
  /// `label`, with the lines of `text` hanging beside it.
  Page& item(std::string_view label, Tone label_tone, std::string_view text,
             Tone tone = Tone::plain);
  /// Someone else's words, behind a bar that no line of theirs can get in front of.
  Page& quote(std::string_view text);
  /// As `quote`, keeping every line and space.
  Page& quote_exactly(std::string_view text);
  /// Aligned columns; where those do not fit, each row's other cells go below its first.
  Page& table(const std::vector<std::vector<std::string>>& rows);

  const std::string& text() const { return text_; }

 private:
  size_t room_after(size_t indent) const;

  std::optional<size_t> columns_;
  bool colours_;
  std::string text_;
};

}  // namespace interlude::terminal
