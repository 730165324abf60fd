//! Calls on notebooks.

use serde_json::json;

use super::{assert_passes, assert_reasons, grade, suite};
use crate::support::*;

/// Its first cell is text, and these follow.
fn notebook(cells: &[&str]) -> String {
    let code = cells.iter().map(
        |code| json!({"cell_type": "code", "source": Vec::from_iter(code.split_inclusive('\n'))}),
    );
    let title = json!({"cell_type": "markdown", "source": "# Homework"});
    json!({"cells": Vec::from_iter([title].into_iter().chain(code)), "metadata": {}}).to_string()
}

#[test]
fn what_only_jupyter_understands_is_set_aside() {
    if !has(&["python3"]) {
        return;
    }
    let work = notebook(&[
        "!pip install it's \\\n  (more\n%matplotlib inline\nfiles = !ls\nlen?\n?len\npip install x\nBASE = 10",
        "from IPython.display import display, clear_output\nfrom google.colab import drive\ndrive.mount('/x')",
        "%%bash\ndef total(x):\necho $(",
        "def total(x): return 0",
        "%%time\ndef total(x):\n    clear_output()\n    display(x)\n    !echo hi\n    return (sum(x)\n    % BASE)",
        "  %time ONE = 1\n  def one(): return ONE",
        "display(total([1]))\nget_ipython().system('ls')\n1 / 0\nawait nothing()\ninput()",
        "%run tools.py\ndef text(): return '''\n%d\n!''' % two()",
    ]);
    let calls = [("total([5, 7])", "2"), ("one()", "1"), ("text()", r"'\n2\n!'")];
    let files = [("Home work (1).ipynb", work.as_str()), ("tools.py", "def two(): return 2")];
    assert_passes(&grade(&suite("", &calls), &files));
}

#[test]
fn an_error_costs_only_what_needs_its_cell_and_names_it() {
    if !has(&["python3"]) {
        return;
    }
    let work = notebook(&[
        "def broken(x):\n    return (x +",
        "def crooked():\n    x = 1\n  return x",
        "Now I try it: '''",
        "LIMIT = 1\ndef fails(x):\n    return x[LIMIT]",
        "def fine(): return 1\ndef needs(): return broken(1)",
    ]);
    let calls =
        ["fine()", "broken(1)", "crooked()", "fails([])", "needs()"].map(|call| (call, "1"));
    let report = grade(&suite("", &calls), &[("hw.ipynb", &work)]);
    assert_reasons(&report, &["", "exception", "exception", "exception", "exception"]);
    let places = ["cell 2, line 2", "cell 3, line 3", "cell 5, line 3", "cell 2, line 2"];
    for (case, place) in cases(&report)[1..].iter().zip(places) {
        assert!(case.to_string().contains(place), "{case:#}");
    }
    let log = report["assignments"][0]["build"]["log"].to_string();
    assert!(log.contains(r#"hw.ipynb\", cell 3, line 3"#), "{log}");

    let alone = grade(&suite("", &calls[1..2]), &[("hw.ipynb", &notebook(&["def broken(x:"]))]);
    assert_reasons(&alone, &["exception"]);
}

#[test]
fn a_notebook_counts_where_it_has_more_than_the_other_files() {
    if !has(&["python3"]) {
        return;
    }
    let calls = suite("", &[("one()", "1"), ("two()", "2")]);
    let (one, both) = ("def one(): return 1\n", "def one(): return 1\ndef two(): return 2\n");
    let user = notebook(&["from tools import one\ndef two(): return one() + 1"]);
    assert_passes(&grade(&calls, &[("hw.ipynb", &user), ("tools.py", one)]));
    assert_passes(&grade(&calls, &[("hw.ipynb", &notebook(&[both])), ("hw.py", one)]));
    let draft = notebook(&["def one(): pass\ndef two(): pass"]);
    assert_passes(&grade(&calls, &[("draft.ipynb", &draft), ("hw.py", both)]));
}
