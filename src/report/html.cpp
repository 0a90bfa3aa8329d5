#include "report/html.hpp"

#include <fmt/core.h>

#include <sstream>

#include "model/text.hpp"
#include "report/escape.hpp"
#include "report/formats.hpp"
#include "report/pictures.hpp"

namespace redfuzz {
namespace {

constexpr std::string_view kStyleSheet = R"(
:root{color-scheme:light dark;--page:#fff;--ink:#1c2128;--dim:#59636e;--rule:#d1d9e0;--panel:#f6f8fa;
--bad:#cf222e;--good:#1a7f37;--unsure:#9a6700;--guilty:#ffe3e0}
@media(prefers-color-scheme:dark){:root{--page:#0d1117;--ink:#e6edf3;--dim:#9198a1;--rule:#3d444d;
--panel:#151b23;--bad:#ff7b72;--good:#3fb950;--unsure:#d29922;--guilty:#542426}}
body{font:15px/1.5 system-ui,sans-serif;max-width:70rem;margin:0 auto;padding:1rem 1.5rem 4rem;
background:var(--page);color:var(--ink);overflow-wrap:anywhere}
h1{font-size:1.6rem;margin-bottom:0}h2{font-size:1.2rem}h3,summary{font-size:1rem;font-weight:600;margin:1rem 0 .4rem}
section{border-top:1px solid var(--rule);margin-top:2rem}summary{cursor:pointer}a{color:inherit}
.exit0{color:var(--good)}.exit1{color:var(--bad)}.exit3{color:var(--unsure)}.dim,dt{color:var(--dim)}
.explanation{white-space:pre-wrap;font-size:1.05rem}
pre,code{font:13px/1.45 ui-monospace,monospace}
pre{background:var(--panel);padding:.6rem .8rem;margin:.4rem 0;border-radius:6px;overflow:auto;max-height:34rem}
.command{user-select:all;white-space:pre-wrap}
.line{display:block;min-width:max-content}.line::before{content:attr(data-n);display:inline-block;width:4ch;
margin-right:2ch;text-align:right;color:var(--dim)}.guilty{background:var(--guilty);font-weight:700}
dl{display:grid;grid-template-columns:max-content 1fr;gap:.15rem 1.2rem}dd{margin:0}
table{border-collapse:collapse;margin:.6rem 0}td,th{text-align:left;vertical-align:top;
padding:.2rem 1.5rem .2rem 0;border-bottom:1px solid var(--rule);white-space:pre-wrap}
svg{max-width:100%}svg text{fill:var(--dim);font-size:11px}
svg .letter{fill:#fff;font-weight:700;text-anchor:middle}
.legend span{margin-right:1.2rem;white-space:nowrap}
.legend i{display:inline-block;width:.8em;height:.8em;margin-right:.35em;border-radius:2px;background:var(--c)}
rect,path{fill:var(--c)}.even{--c:#8b949e40}.odd{--c:#8b949e80}
.lost,.failed{--c:#d1242f}.doubled{--c:#0969da}.racing{--c:#bc4c00}.undefined{--c:#8250df}.offending{--c:#1b7c83}
.proved{--c:#7cc4e8}.tested{--c:#b9e0a5}.unchecked{--c:#d4a72c}.declined{--c:#8b949e60}.not-run{--c:#8b949e20}
.map{display:grid;grid-template-columns:repeat(auto-fill,minmax(5.5rem,1fr));gap:.5rem}
.map .small{background:var(--panel)}.map .large{grid-area:span 6/span 6}.map .large text{font-size:2.6px}.map .small text{font-size:14px}
@media(max-width:42rem){.map .large{grid-area:auto/1/auto/-1}}
)";

std::string table_row(std::initializer_list<std::string> cells, std::string_view tag = "td") {
  std::string html = "<tr>";
  for (const std::string& cell : cells) html += fmt::format("<{0}>{1}</{0}>", tag, cell);
  return html + "</tr>";
}

std::string definition(std::string_view term, std::string_view text) {
  return text.empty() ? "" : fmt::format("<dt>{}</dt><dd>{}</dd>", term, markup_text(text));
}

// Every line, or only those within `context` of a guilty one.
std::string listing_lines(const Listing& listing, std::optional<int> context) {
  std::string html = R"(<pre class="listing">)";
  std::istringstream lines(markup_text(listing.text));
  int number = 0;
  int last_shown = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (context) {
      const auto nearest = listing.guilty.lower_bound(number - *context);
      if (nearest == listing.guilty.end() || *nearest > number + *context) continue;
    }
    if (last_shown + 1 != number) html += R"(<span class="line dim">…</span>)";
    last_shown = number;
    html += fmt::format(R"(<span class="line{}" data-n="{}">{} </span>)",
                        listing.guilty.contains(number) ? " guilty" : "", number, line);
  }
  return html + "</pre>";
}

std::string listing_html(const Listing& listing) {
  constexpr int kContextLines = 4;
  const std::string name = markup_text(listing.name);
  std::string html;
  if (!listing.guilty.empty()) {
    html =
        fmt::format("<h3>Guilty lines in {}</h3>{}", name, listing_lines(listing, kContextLines));
  }
  return html + fmt::format("<details><summary>The listing of {}</summary>{}</details>", name,
                            listing_lines(listing, std::nullopt));
}

std::string finding_html(std::size_t index, const Reported& reported, const Exhibit& exhibit) {
  const Finding& finding = reported.finding;
  std::string html = fmt::format(
      R"(<section class="finding" id="finding-{}"><h2>{}{}</h2><p class="explanation">{}</p>)",
      index, markup_text(reported.signature),
      reported.known ? R"( <span class="dim">(known)</span>)" : "",
      markup_text(finding.explanation));
  if (!reported.case_file.empty()) {
    html += fmt::format(R"(<pre class="command">{}</pre>)", markup_text(reported.repro_command()));
  }
  html +=
      "<dl>" + definition("Case", reported.description) + definition("Input", reported.input) +
      definition("Passes with", reported.nearest_passing) +
      definition("On the GPU", finding.on_gpu ? fmt::format("failed {} of {}", finding.failed_runs,
                                                            counted(finding.runs, "run"))
                                              : "");
  for (const Site& site : finding.sites) {
    html += definition(markup_text(site_text(site)), site.what);
  }
  html += definition("Found by", reported.versions) + "</dl>";
  if (!finding.mismatches.empty()) {
    html += "<table>" + table_row({"Element", "Expected", "Actual"}, "th");
    for (const Mismatch& mismatch : finding.mismatches) {
      html += table_row({markup_text(mismatch.element), markup_text(mismatch.expected),
                         markup_text(mismatch.actual)});
    }
    html += "</table>";
  }
  html += fmt::format("<h3>Block {}</h3>{}", format_dim3(reported.block), block_picture(reported));
  for (const Listing& listing : exhibit.listings) html += listing_html(listing);
  if (!exhibit.trace.empty()) {
    html += fmt::format(
        R"(<details open><summary>Data flow, step by step</summary><pre class="trace">{}</pre></details>)",
        markup_text(exhibit.trace));
  }
  return html + "</section>\n";
}

std::string findings_index(const Summary& summary) {
  std::string html = "<table>" + table_row({"Finding", "State", "Cases", "Threads"}, "th");
  for (std::size_t i = 0; i < summary.findings.size(); ++i) {
    const Reported& reported = summary.findings[i];
    html += table_row(
        {fmt::format(R"(<a href="#finding-{}">{}</a>)", i, markup_text(reported.signature)),
         reported.known ? "known" : "new", std::to_string(reported.count),
         std::to_string(reported.block.count())});
  }
  return html + "</table>";
}

std::string run_html(const Summary& summary) {
  std::string html;
  if (!summary.shapes.empty()) {
    html += "<section><h2>Block shapes</h2>" + sweep_map(summary.shapes) + "</section>\n";
  }
  if (!summary.items.empty()) {
    html += "<section><h2>Cases</h2><table>" + table_row({"Case", "Verdict"}, "th");
    for (const Item& item : summary.items) {
      html += table_row({markup_text(item.name), markup_text(item.message)});
    }
    html += "</table></section>\n";
  }
  html += fmt::format("<section><h2>The run</h2><pre>{}</pre>", markup_text(closing_text(summary)));
  if (!summary.coverage.empty()) {
    html += fmt::format("<h3>Coverage</h3><pre>{}</pre>",
                        markup_text(coverage_report(summary.coverage)));
  }
  return html + "</section>\n";
}

}  // namespace

std::string summary_html(const Summary& summary, std::span<const Exhibit> exhibits) {
  std::string body = summary.findings.size() > 1 ? findings_index(summary) : "";
  for (std::size_t i = 0; i < summary.findings.size(); ++i) {
    body += finding_html(i, summary.findings[i], exhibits[i]);
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>redfuzz {0}: {1}</title>
<style>{2}</style></head>
<body><h1>redfuzz {0}: <span class="exit{3}">{1}</span></h1>
<p class="dim">{4}, on {5}</p>
{6}{7}</body></html>
)",
                     markup_text(summary.settings.command), headline(summary), kStyleSheet,
                     static_cast<int>(summary.exit_code()), tally_text(summary.tally),
                     markup_text(summary.executors), body, run_html(summary));
}

}  // namespace redfuzz
