#include "plugin/report/page.h"

#include "plugin/output/base64.h"

#include <boost/archive/iterators/xml_escape.hpp>
#include <fmt/format.h>

namespace dealpinn
{
namespace
{
namespace iterators = boost::archive::iterators;

std::string escaped(const std::string &text)
{
  using Escape = iterators::xml_escape<const char *>;
  return {Escape(text.data()), Escape(text.data() + text.size())};
}
} // namespace

Page::Page(std::ostream &out_, const std::string &title) : out(out_)
{
  out << R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<style>
body { font: 15px/1.45 sans-serif; color: #222; max-width: 1440px; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; margin: 1.2em 0 0.4em }
caption { text-align: left; font-weight: bold; white-space: nowrap }
th, td { border-bottom: 1px solid #ccc; padding: 0.2em 0.8em; text-align: right }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
figure { margin: 1.2em 0 } figcaption { color: #555 } img { max-width: 100% }
</style>
)" << fmt::format("<title>{0}</title>\n<h1>{0}</h1>\n", escaped(title));
}

void Page::heading(const std::string &text)
{
  out << "<h2>" << escaped(text) << "</h2>\n";
}

void Page::paragraph(const std::string &text)
{
  out << "<p>" << escaped(text) << "</p>\n";
}

void Page::table(const TextTable &table)
{
  out << "<table><caption>" << escaped(table.title) << "</caption>\n";
  for (const std::vector<std::string> &row : table.rows)
  {
    out << "<tr>";
    for (const std::string &cell : row)
      out << fmt::format("<{0}>{1}</{0}>", &row == &table.rows.front() ? "th" : "td", escaped(cell));
    out << "</tr>\n";
  }
  out << "</table>\n";
  if (!table.note.empty())
    paragraph(table.note);
}

void Page::figure(const Figure &figure, const std::string &caption)
{
  out << fmt::format(
      "<figure><img alt=\"{0}\" src=\"data:image/png;base64,{1}\"><figcaption>{0}</figcaption></figure>\n",
      escaped(caption), encode_base64(draw_png(figure)));
}

void Page::listing(const std::string &summary, const std::string &text)
{
  out << fmt::format("<details><summary>{}</summary><pre>{}</pre></details>\n", escaped(summary), escaped(text));
}
} // namespace dealpinn
