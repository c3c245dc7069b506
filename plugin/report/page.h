#pragma once

#include "plugin/output/text_table.h"
#include "plugin/report/figure.h"

namespace dealpinn
{
/// Writes an HTML page that needs no other file. All text is escaped.
class Page
{
public:
  Page(std::ostream &out, const std::string &title);

  void heading(const std::string &text);
  void paragraph(const std::string &text);
  void failure(const std::string &cause) { paragraph("This run failed. " + cause); }
  void table(const TextTable &table);
  void figure(const Figure &figure, const std::string &caption);
  void listing(const std::string &summary, const std::string &text);

private:
  std::ostream &out;
};
} // namespace dealpinn
