#include "terminal/screen/page.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/text/strings.h"
#include "terminal/screen/layout.h"

namespace interlude::terminal {
namespace {

constexpr const char* quote_bar = "  │ ";

const char* rendition_of(Tone tone) {
  switch (tone) {
    case Tone::plain: break;
    case Tone::strong: return "1";
    case Tone::quiet: return "2";
    case Tone::good: return "32";
    case Tone::warning: return "33";
    case Tone::danger: return "1;31";
  }
  return "0";
}

}  // namespace

SafeText Page::paint(const SafeText& text, Tone tone) const {
  if (!colours_ || tone == Tone::plain || trim(text).empty()) return text;
  return concat("\x1b[", rendition_of(tone), 'm', text, "\x1b[0m");
}

Page& Page::line(const SafeText& text) {
  text_ += concat(text, '\n');
  return *this;
}

Page& Page::paragraph(const SafeText& text, Tone tone, size_t indent) {
  return item(padded("", indent), Tone::plain, text, tone);
}

Page& Page::item(const SafeText& label, Tone label_tone, const SafeText& text, Tone tone) {
  const size_t indent = width_of(label);
  SafeText lead = paint(label, label_tone);
  for (const SafeText& row : wrap(text, room_after(indent))) {
    line(std::exchange(lead, padded("", indent)) + paint(row, tone));
  }
  return *this;
}

Page& Page::quote(const SafeText& text) {
  for (const SafeText& row : wrap(text, room_after(width_of(quote_bar)))) quote_exactly(row);
  return *this;
}

Page& Page::quote_exactly(const SafeText& text) {
  for (const SafeText& row : chop(text, room_after(width_of(quote_bar)))) {
    line(paint(quote_bar, Tone::quiet) + row);
  }
  return *this;
}

Page& Page::table(const Rows& rows) {
  constexpr size_t gap = 2;
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]) + gap);
  }
  const bool fits = std::accumulate(widths.begin(), widths.end(), size_t{0}) <= room_after(0);

  for (const auto& row : rows) {
    SafeText cells;
    for (size_t i = 0; i < row.size(); ++i) {
      const Tone tone = i == 0 ? Tone::strong : Tone::plain;
      if (fits) {
        cells += paint(i + 1 < row.size() ? padded(row[i], widths[i]) : row[i], tone);
      } else if (!row[i].empty()) {
        paragraph(row[i], tone, i == 0 ? 0 : gap);
      }
    }
    if (fits) line(cells);
  }
  return *this;
}

size_t Page::room_after(size_t indent) const {
  if (!columns_) return std::numeric_limits<size_t>::max();
  return *columns_ - std::min(*columns_, indent);
}

}  // namespace interlude::terminal
