//! Mock-ups of the ways in which tools are installed outside /usr.

use super::*;

const USES_RUNTIME: &str =
    "#include <stdio.h>\nint five(void);\nint main(void) { printf(\"%d\\n\", five()); }\n";

/// With the sources of a library, and of a compiler's driver that needs it and links to it.
fn kit() -> Folder {
    let driver = r#"#include <unistd.h>
        int five(void);
        int main(int count, char **words) {
            char *all[256] = {GCC};
            for (int at = 1; at < count; at++) all[at] = words[at];
            all[count] = "-L" LIB, all[count + 1] = "-Wl,-rpath," LIB, all[count + 2] = "-lfive";
            return five() == 5 ? execv(GCC, all) : 1;
        }"#;
    let tools = r#"
        library() { mkdir -p $1; gcc -shared -fPIC five.c -o $1/libfive.so; }
        driver() {
            mkdir -p $1/bin $1/lib
            gcc driver.c -DGCC="\"$(command -v gcc)\"" -DLIB="\"$PWD/$2\"" -o $1/bin/gcc \
                -L$2 -lfive -Wl,-rpath,$PWD/$2 "${@:3}"
        }"#;
    Folder::with(&[
        ("t.toml", &sum_suite("")),
        ("work/sum.c", USES_RUNTIME),
        ("five.c", "int five(void) { return 5; }\n"),
        ("driver.c", driver),
        ("tools.sh", tools),
    ])
}

#[test]
fn programs_have_the_libraries_of_a_conda_compiler() {
    let folder = kit();
    run(&folder, ". ./tools.sh; library env/lib; driver env env/lib").exits(0);
    passes(&folder, "PATH=$PWD/env/bin:$PATH grader run --suite t.toml work");
    folder.write("made.toml", sum_suite("build = { command = 'gcc sum.c', run = './a.out' }"));
    passes(&folder, "PATH=$PWD/env/bin:$PATH grader run --suite made.toml work");
}

#[test]
fn homebrew_has_its_own_loader_and_links_between_packages() {
    let folder = kit();
    let install = r#". ./tools.sh
        library brew/Cellar/five/1/lib; mkdir -p brew/{opt,lib,Cellar/glibc/2/lib}
        ln -s ../Cellar/five/1 brew/opt/five; ln -s ../Cellar/gcc/14 brew/opt/gcc
        cp $(ldd /bin/sh | grep -o '/[^ ]*/ld-[^ ]*') brew/Cellar/glibc/2/lib/ld.so
        ln -s ../Cellar/glibc/2/lib/ld.so brew/lib/ld.so
        driver brew/Cellar/gcc/14 brew/opt/five/lib -Wl,--dynamic-linker=$PWD/brew/lib/ld.so"#;
    run(&folder, install).exits(0);
    passes(&folder, "PATH=$PWD/brew/opt/gcc/bin:$PATH grader run --suite t.toml work");
}

#[test]
fn nix_wraps_a_tool_that_lies_elsewhere_in_its_store() {
    let folder = kit();
    let install = r#". ./tools.sh; store=nix/store
        library $store/a-five/lib; driver $store/b-gcc $store/a-five/lib
        mkdir -p $store/{c-bash,d-wrapper,e-profile}/bin; cp /bin/sh $store/c-bash/bin/sh
        printf '#!%s\nreal=%s\n$real "$@"\n' $PWD/$store/{c-bash/bin/sh,b-gcc/bin/gcc} >$store/d-wrapper/bin/gcc
        chmod +x $store/d-wrapper/bin/gcc
        ln -s $PWD/$store/d-wrapper/bin/gcc $store/e-profile/bin; ln -s $store/e-profile profile"#;
    run(&folder, install).exits(0);
    passes(&folder, "PATH=$PWD/profile/bin:$PATH grader run --suite t.toml work");
}

/// As SDKMAN lays them out, with settings elsewhere as Debian has them.
#[test]
fn maven_finds_its_java_its_settings_and_the_repository_that_the_suite_names() {
    let folder = Folder::with(&[
        ("sdk/java/21/bin/java", "#!/bin/sh\ncat \"${0%/*}/../lib/start\" \"$@\"\n"),
        ("sdk/java/21/lib/start", "echo $(("),
        (
            "sdk/maven/3/bin/mvn",
            "#!/bin/sh\n\"${JAVA_HOME:+$JAVA_HOME/bin/}java\" \"${0%/*}/../conf/two\" \"${1#*=}/three\" >sum\n",
        ),
        ("etc/maven/two", "2 + "),
        ("jars/three", "3))"),
        ("work/Sum.java", "class Sum { public static void main(String[] words) {} }"),
    ]);
    let command = format!("mvn -Dmaven.repo.local={}", folder.path("jars").display());
    folder.write(
        "t.toml",
        sum_suite(&format!("build = {{ command = '{command}', run = 'sh sum' }}")),
    );
    let install =
        "chmod +x sdk/*/*/bin/*; mkdir sdk/maven/3/lib; ln -s $PWD/etc/maven sdk/maven/3/conf
        ln -s 21 sdk/java/current; ln -s 3 sdk/maven/current";
    run(&folder, install).exits(0);
    let path = "PATH=$PWD/sdk/maven/current/bin:$PWD/sdk/java/current/bin:$PATH";
    passes(&folder, &format!("{path} grader run --suite t.toml work"));
}

#[test]
fn an_active_environment_has_its_packages_and_tools_and_shows_nothing_else() {
    if !has(&["python3", "make"]) {
        return;
    }
    let folder =
        Folder::with(&[("t.toml", &sum_suite("")), ("adder.py", ADDER), ("env/marks", "")]);
    let marks = folder.path("env/marks");
    let peek =
        format!("try:\n    open({marks:?})\nexcept OSError:\n    pass\nelse:\n    exit(1)\n");
    folder.write("work/sum.py", format!("{PYTHON}{peek}"));
    folder.write("work/Makefile", "all:\n\techo 2 3 | add-up >answer\n");
    let install = "python3 -m venv --without-pip env; cp adder.py env/lib/*/site-packages
        (echo \"#!$PWD/env/bin/python\"; cat work/sum.py) >env/bin/add-up; chmod +x env/bin/add-up";
    run(&folder, install).exits(0);
    folder.write("tool.toml", sum_suite("build = { command = 'make', run = 'add-up' }"));
    for rest in ["t.toml work", "t.toml -- python3 work/sum.py", "tool.toml work"] {
        passes(&folder, &format!(". env/bin/activate; grader run --suite {rest}"));
    }
}

#[test]
fn a_shim_is_asked_for_any_tool() {
    let folder = kit();
    let install = r#". ./tools.sh; library env/lib; driver env env/lib; mkdir shims
        printf '#!/bin/sh\necho %s/env/bin/$2\n' $PWD >manager
        printf '#!/bin/sh\nexec "%s/manager" exec gcc "$@"\n' $PWD >shims/gcc; chmod +x manager shims/gcc"#;
    run(&folder, install).exits(0);
    passes(&folder, "PATH=$PWD/shims:$PATH grader run --suite t.toml work");
}

#[test]
fn neither_a_students_runpath_nor_a_home_folder_is_exposed() {
    let folder = kit();
    let paths = ["other/lib/marks", "home/marks"];
    paths.iter().for_each(|path| folder.write(path, "5"));
    let [other, home] = paths.map(|path| folder.path(path));
    let program = format!(
        "#include <stdio.h>\nint five(void);\nint main(void) {{ printf(\"%d\\n\", five() + !!fopen({other:?}, \"r\") + !!fopen({home:?}, \"r\")); }}\n"
    );
    folder.write("work/sum.c", program);
    folder.write("work/go", format!("gcc sum.c -Wl,-rpath,{}", folder.path("other/lib").display()));
    let build = "build = { command = 'sh go', run = './a.out', tools = ['gcc'] }";
    folder.write("t.toml", sum_suite(build));
    let install = ". ./tools.sh; library env/lib; driver env env/lib -Wl,-rpath,$PWD/home
        ln -s $PWD/home env/home";
    run(&folder, install).exits(0);
    passes(&folder, "HOME=$PWD/home PATH=$PWD/env/bin:$PATH grader run --suite t.toml work");
}
