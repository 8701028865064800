use super::charts;
use crate::bench::record::Record;
use crate::bench::report::table::Table;
use crate::text::escaped_markup;

const STYLE: &str = "\
body{font:15px/1.5 system-ui,sans-serif;color:#1c2430;background:#fff;max-width:62rem;margin:2rem auto;padding:0 1rem}
h1{margin-bottom:0}h2{font-size:1.1rem;margin-top:2.2rem;border-bottom:1px solid #d5dae1}
.result{white-space:pre-line;font-size:1.15rem;background:#eef4fb;padding:.8rem 1rem;border-radius:6px}
.warning{background:#fdf4dc;padding:.3rem 1rem;border-radius:6px;margin:.4rem 0}
.quiet,figcaption,th{color:#586270}code,td:first-child{overflow-wrap:anywhere}
.scroll{overflow-x:auto}table{border-collapse:collapse;margin:.8rem 0;font-variant-numeric:tabular-nums}
th,td{padding:.2rem .8rem;text-align:right;white-space:nowrap}th{font-weight:500;border-bottom:1px solid #d5dae1}
th:first-child,td:first-child{text-align:left;padding-left:0;white-space:normal;min-width:10rem}
figure{margin:2rem 0}svg{max-width:100%;height:auto}";

fn element(tag: &str, class: &str, text: &str) -> String {
    let class = if class.is_empty() { String::new() } else { format!(" class=\"{class}\"") };
    format!("<{tag}{class}>{}</{tag}>", escaped_markup(text))
}

fn table(table: &Table) -> String {
    let headings: String =
        table.headings.iter().map(|heading| element("th", "", heading)).collect();
    let row = |cells: &Vec<String>| {
        format!(
            "<tr>{}</tr>\n",
            cells.iter().map(|cell| element("td", "", cell)).collect::<String>()
        )
    };
    let notes: String = table.notes.iter().map(|note| element("p", "quiet", note)).collect();
    let title =
        if table.title.is_empty() { String::new() } else { element("h2", "", &table.title) };
    format!(
        "{title}\n<div class=\"scroll\"><table>\n<tr>{headings}</tr>\n{}</table></div>{notes}\n",
        table.rows.iter().map(row).collect::<String>()
    )
}

/// One page that needs nothing else: no script, no font, no image but its own.
pub fn report(record: &Record, detailed: bool) -> String {
    let mut body = element("h1", "", "tiltbench");
    body.extend(record.disturbance().map(|alert| element("p", "warning", &alert)));
    body += &element("p", "quiet", &record.header().join("; "));
    if let Some([score, meaning]) = record.score_lines() {
        body += &(element("p", "result", &score) + &element("p", "quiet", &meaning));
    }
    body.extend(record.warnings().iter().map(|warning| element("p", "warning", warning)));
    body.extend(record.wrong_answers().iter().map(|report| element("pre", "warning", report)));
    body.extend(record.leading_tables().iter().map(table));
    let conclusion = element("p", "result", &record.conclusion().join("\n"));
    // A long page opens with its result, and a short one ends with it.
    let (opening, closing) = if detailed { (&conclusion[..], "") } else { ("", &conclusion[..]) };
    body += opening;
    for chart in charts::all(record, detailed) {
        body += &format!(
            "\n<figure>{}{}</figure>\n",
            chart.svg(record),
            element("figcaption", "", chart.caption)
        );
    }
    body.extend(record.further_tables(detailed).iter().map(table));
    body += closing;
    body.extend(record.signature_line().map(|line| element("p", "quiet", &line)));
    // Only a NUL cannot be quoted, and no argument holds one.
    let command = shlex::try_join(record.invocation.iter().map(String::as_str));
    body += &format!("<p>{}</p>", element("code", "", &command.unwrap_or_default()));
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
         <title>tiltbench</title>\n<style>\n{STYLE}\n</style>\n</head>\n<body>\n{body}\n</body>\n</html>\n"
    )
}
