#pragma once

#include <optional>
#include <vector>

#include "core/text/safe_text.h"

namespace interlude::terminal {

enum class Tone { plain, strong, quiet, good, warning, danger };
using Rows = std::vector<std::vector<SafeText>>;

/// Lines composed for one channel: wrapped if it is a terminal, and coloured if that is wanted.
class Page {
 public:
  /// Without `columns` nothing is wrapped, so that a script finds each sentence on one line.
  Page(std::optional<size_t> columns, bool colours) : columns_(columns), colours_(colours) {}

  SafeText paint(const SafeText& text, Tone tone) const;

  /// As it is. A link goes this way, so that it can be copied in one piece.
  Page& line(const SafeText& text = {});
  Page& paragraph(const SafeText& text, Tone tone = Tone::plain, size_t indent = 0);
  /// `label`, with the lines of `text` hanging beside it.
  Page& item(const SafeText& label, Tone label_tone, const SafeText& text, Tone tone = Tone::plain);
  /// Someone else's words, behind a bar that no line of theirs can get in front of.
  Page& quote(const SafeText& text);
  /// As `quote`, keeping every line and space.
  Page& quote_exactly(const SafeText& text);
  /// Aligned columns; where those do not fit, each row's other cells go below its first.
  Page& table(const Rows& rows);

  const SafeText& text() const { return text_; }

 private:
  size_t room_after(size_t indent) const;

  std::optional<size_t> columns_;
  bool colours_;
  SafeText text_;
};

}  // namespace interlude::terminal
