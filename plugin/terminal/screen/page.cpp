#include "terminal/screen/page.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/text/strings.h"
#include "terminal/screen/layout.h"

namespace interlude::terminal {
namespace {

constexpr std::string_view quote_bar = "  │ ";

std::string_view rendition_of(Tone tone) {
  switch (tone) {
    case Tone::plain: return {};
    case Tone::strong: return "1";
    case Tone::quiet: return "2";
    case Tone::good: return "32";
    case Tone::warning: return "33";
    case Tone::danger: return "1;31";
  }
  return {};
}

}  // namespace

std::string Page::paint(std::string_view text, Tone tone) const {
  if (!colours_ || tone == Tone::plain || trim(text).empty()) return std::string(text);
  return concat("\x1b[", rendition_of(tone), 'm', text, "\x1b[0m");
}

Page& Page::line(std::string_view text) {
  text_.append(text) += '\n';
  return *this;
}

Page& Page::paragraph(std::string_view text, Tone tone, size_t indent) {
  return item(std::string(indent, ' '), Tone::plain, text, tone);
}

Page& Page::item(std::string_view label, Tone label_tone, std::string_view text, Tone tone) {
  const size_t indent = width_of(label);
  std::string lead = paint(label, label_tone);
  for (const std::string_view part : split(text, '\n')) {
    for (const std::string& row : wrap(part, room_after(indent))) {
      line(lead + paint(row, tone));
      lead.assign(indent, ' ');
    }
  }
  return *this;
}

Page& Page::quote(std::string_view text) {
  for (const std::string& row : wrap(text, room_after(width_of(quote_bar)))) quote_exactly(row);
  return *this;
}

Page& Page::quote_exactly(std::string_view text) {
  for (const std::string_view part : split(text, '\n')) {
    for (const std::string& row : chop(part, room_after(width_of(quote_bar)))) {
      line(paint(quote_bar, Tone::quiet) + row);
    }
  }
  return *this;
}

Page& Page::table(const std::vector<std::vector<std::string>>& rows) {
  constexpr size_t gap = 2;
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]) + gap);
  }
  const bool fits = std::accumulate(widths.begin(), widths.end(), size_t{0}) <= room_after(0);

  for (const auto& row : rows) {
    std::string cells;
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
