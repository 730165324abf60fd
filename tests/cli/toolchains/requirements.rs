//! The packages that a suite asks for.

use super::*;

const WHEEL: &str = "adder-1.2-py3-none-any.whl";

fn wheel(folder: &Folder, path: &str, code: &str, metadata: &str) {
    let metadata = format!("Metadata-Version: 2.1\nName: adder\nVersion: 1.2\n{metadata}");
    let entries = [
        ("adder.py", code),
        ("adder-1.2.dist-info/METADATA", &metadata),
        (
            "adder-1.2.dist-info/WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        ),
        ("adder-1.2.dist-info/entry_points.txt", "[console_scripts]\nfive = adder:five\n"),
        ("adder-1.2.dist-info/RECORD", ""),
    ];
    folder.write(path, "");
    folder.zip(path, &entries);
}

fn python_course(requirements: &str) -> Folder {
    Folder::with(&[
        ("s/t.toml", &sum_suite("requirements = 'requirements.txt'")),
        ("s/requirements.txt", requirements),
        ("in/ada.py", PYTHON),
    ])
}

#[test]
fn wheels_are_installed_once_and_are_there_for_every_program() {
    if !has(&["python3"]) {
        return;
    }
    let folder = python_course("adder>=1  # for sums\n");
    wheel(&folder, &format!("wheels/{WHEEL}"), &format!("{ADDER}def five():\n    print(5)\n"), "");
    let first = "umask 077; export PIP_FIND_LINKS=$PWD/wheels
        grader run --suite s/t.toml in/ada.py & other=$!
        grader class --suite s/t.toml in --out out; wait $other; rm -r wheels";
    run(&folder, first).exits(0);
    assert_eq!(folder.files_with("cache/packages", "def add").len(), 1);
    let record: serde_json::Value =
        serde_json::from_str(&folder.read("out/.grader/records/ada.json")).unwrap();
    assert_eq!(record["versions"]["t"]["packages"]["adder"], "1.2");

    let writes =
        "try:\n    open(adder.__file__, 'a')\nexcept OSError:\n    pass\nelse:\n    exit(1)\n";
    folder.write("in/ada.py", format!("{PYTHON}{writes}"));
    passes(&folder, "grader run --suite s/t.toml in/ada.py");
    passes(&folder, "grader run --suite s/t.toml -- python3 in/ada.py");

    let build = "requirements = 'requirements.txt'\nbuild = { command = 'five', run = 'five' }";
    folder.write("s/tool.toml", sum_suite(build));
    passes(&folder, "grader run --suite s/tool.toml in/ada.py");

    let cases = r#"format = 1
        requirements = "requirements.txt"
        reference = "right.py"
        [[case]]
        name = "checked"
        stdin = "2 3\n"
        stdout = "5\n"
        judge = { kind = "checker", program = "check.py", protocol = "icpc" }
        [[case]]
        name = "with-its-own-path"
        stdin = "2 3\n"
        stdout = "5\n"
        env = { PYTHONPATH = "lib" }
        "#;
    folder.write("s/more.toml", cases);
    folder.write("s/right.py", PYTHON);
    folder.write("s/check.py", "import adder\nexit(adder.add(40, 2))\n");
    passes(&folder, "grader run --suite s/more.toml s/right.py");
}

#[test]
fn a_changed_wheel_regrades_and_an_export_carries_it() {
    if !has(&["python3"]) {
        return;
    }
    let folder = python_course("-r more/base.txt\n");
    folder.write("s/more/base.txt", format!("./wheels/{WHEEL}\n"));
    for (code, points) in [("def add(a, b):\n    return 0\n", "0"), (ADDER, "1")] {
        wheel(&folder, &format!("s/wheels/{WHEEL}"), code, "");
        run(&folder, "grader class --suite s/t.toml in --out out").exits(0);
        assert_eq!(score(&folder), points);
    }
    run(&folder, "grader export gitlab --suite s/t.toml --out ci").exits(0);
    assert!(folder.read("ci/.gitlab-ci.yml").contains("python3-pip"));
    let student = "grader export student --suite s/t.toml --out repo; rm -r s cache; mkdir tmp
        TMPDIR=$PWD/tmp grader run --suite repo/.grader/t.toml in/ada.py --no-cache
        rmdir tmp; test ! -e cache";
    run(&folder, student).exits(0);
}

#[test]
fn what_cannot_be_installed_without_running_it_is_an_error_and_no_zero() {
    if !has(&["python3"]) {
        return;
    }
    let folder = python_course("");
    let project =
        "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n";
    folder.write("s/source/pyproject.toml", project);
    folder.write("s/source/backend.py", format!("open({:?}, 'w')\n", folder.path("ran")));
    let asks = format!("Requires-Dist: inner @ file://{}\n", folder.path("s/source").display());
    wheel(&folder, &format!("s/{WHEEL}"), ADDER, &asks);
    folder.write("s/nested.txt", "--no-binary \\\n :all:\n");
    for (line, complaint) in [
        ("./source", "`./source` is not a wheel"),
        ("inner @ file:///source.tar.gz", "is not a wheel"),
        ("-e ./source", "`-e` could undo"),
        ("-rnested.txt", "`--no-binary` could undo"),
        ("--only-binary=:none:", "could undo"),
        (WHEEL, "That package is not a wheel"),
        ("adder==1.2", "adder==1.2"),
    ] {
        folder.write("s/requirements.txt", line);
        let said = run(&folder, "grader run --suite s/t.toml in/ada.py --audience staff");
        assert!(![0, 1].contains(&said.says("requirements.txt").says(complaint).code), "{line}");
    }
    assert!(!folder.path("ran").exists());

    // The failure is not remembered.
    run(&folder, "grader class --suite s/t.toml in --out out");
    wheel(&folder, &format!("wheels/{WHEEL}"), ADDER, "");
    run(&folder, "PIP_FIND_LINKS=$PWD/wheels grader class --suite s/t.toml in --out out").exits(0);
    assert_eq!(score(&folder), "1");
}

#[test]
fn npm_runs_no_script_and_both_kinds_of_module_find_its_packages() {
    if !has(&["node", "npm"]) {
        return;
    }
    let folder = Folder::with(&[
        ("s/t.toml", &sum_suite("requirements = 'package.json'")),
        ("s/two/index.js", "module.exports = 2;\n"),
        ("package/index.js", "module.exports = 3;\n"),
        ("old.js", "console.log(require('two') + require('three'));\n"),
        (
            "new.mjs",
            "import two from 'two';\nimport three from 'three';\nconsole.log(two + three);\n",
        ),
    ]);
    let touch = format!("touch {}", folder.path("ran").display());
    let scripts = serde_json::json!({"preinstall": touch, "postinstall": touch, "prepare": touch});
    for (place, name) in [("s/two", "two"), ("package", "three")] {
        let manifest = serde_json::json!({"name": name, "version": "1.0.0", "scripts": scripts});
        folder.write(&format!("{place}/package.json"), manifest.to_string());
    }
    let manifest = serde_json::json!({
        "scripts": scripts,
        "dependencies": {"two": "file:two"},
        "devDependencies": {"three": "./three.tgz"},
    });
    folder.write("s/package.json", manifest.to_string());
    run(&folder, "tar czf s/three.tgz package").exits(0);
    for work in ["old.js", "new.mjs", "-- node new.mjs"] {
        passes(&folder, &format!("grader run --suite s/t.toml {work}"));
    }
    assert!(!folder.path("ran").exists());

    folder.write("s/package.json", r#"{"dependencies": {"two": "git+file:///two"}}"#);
    run(&folder, "grader run --suite s/t.toml old.js --audience staff")
        .says("`two` is to come from");
}
