//! The programs that are known to run a check, or to run something else that may be one.

use crate::model::task::checks::Check;
use crate::model::task::checks::Check::{Build, Lint, Tests};

/// What the words after a program's spelling are.
#[derive(Clone, Copy)]
pub enum Runs {
    /// The check, narrowed by any operand but `.`.
    Check(Check),
    /// The check, but never all that a project means by it.
    Part(Check),
    /// The check, which is whole only with one of these words.
    WholeWith(Check, &'static [&'static str]),
    /// Another command.
    Command,
    /// Another command, on some files or in another place.
    PartialCommand,
    /// One word that holds commands for a shell.
    ShellText,
    /// A shell script's path, and its arguments.
    ShellFile,
    /// A program's path, and its arguments.
    SourceFile,
    /// The name of a script or of an installed tool, and its arguments.
    Script,
    /// Several names of scripts. Those listed here mean something else than they usually do.
    Targets(&'static [(&'static str, Check)]),
    Nothing,
}

pub struct Program {
    /// Its name and subcommands, with `|` between choices. Options may come between them, and `*` is the name of one
    /// package or container.
    pub spelling: &'static str,
    pub runs: Runs,
    /// The options that leave a check whole. One that ends in `=` takes a value.
    pub harmless: &'static str,
}

/// Harmless with every program.
pub const HARMLESS: &str = "-- -q --quiet -v --verbose --silent --color --colors --no-color --no-cache --offline";

/// With these, no program runs its check.
pub const RUNS_NOTHING: &str = "--version -V --help -h --collect-only --co --no-run --list -list --listTests \
    --list-tests --dry-run --init --showConfig --show-config --print-config --fixtures --markers --clearCache --show \
    --summary --setup-plan --notest";

pub const SKIPS_TESTS: [&str; 3] = ["-DskipTests", "-DskipTests=true", "-Dmaven.test.skip=true"];

/// Options that narrow a check, and whose value could be taken for a subcommand or a target.
pub const NARROWS_TO_A_VALUE: &str = "-C -F -f -p -w -x -d -pl --prefix --workspace --filter --cwd --dir --directory \
    --project --projects --package --manifest-path --file --justfile --working-directory --chdir --tests --scope \
    --exclude-task --project-dir --workdir";

const CARGO: &str = "--workspace --all --all-targets --all-features --features= --locked --frozen --release -r \
    --no-fail-fast --keep-going --jobs= -j= --color= --message-format= --profile= --target-dir= --nocapture \
    --no-capture --show-output --test-threads= --include-ignored -D= -W= --deny= --no-deps";
const GO: &str =
    "-race -cover -count= -timeout= -coverprofile= -covermode= -json -failfast -shuffle= -p= -parallel= -o=";
const PYTEST: &str = "-x -s -l -r= -n= -W= --tb= --maxfail= --exitfirst --no-header --no-summary --disable-warnings \
    --durations= --cov --no-cov --cov-report= --cov-fail-under= --junitxml= --timeout= --color= --capture= \
    --strict-markers";
const NODE: &str = "--run --ci --coverage --no-coverage --runInBand -i --bail --forceExit --detectOpenHandles \
    --no-watch --watch=false --watchAll=false --reporter= --maxWorkers= --workers= --timeout= --testTimeout= --exit \
    --recursive -r -s --workspaces -ws --max-warnings= --fix --cache --ext= --format= --noEmit --pretty \
    --skipLibCheck --force";
const LINTER: &str = "--fix --strict --statistics --count --show-source --output-format= --format= --timeout= \
    --ignore-missing-imports --parallel";
const CONTAINER: &str = "--rm -i -t -T -e= -u= -v= --env= --user= --no-deps --build";

const fn program(spelling: &'static str, runs: Runs, harmless: &'static str) -> Program {
    Program { spelling, runs, harmless }
}

/// The first that fits a command is taken.
pub const PROGRAMS: &[Program] = &[
    // Wrappers
    program("command -v", Runs::Nothing, ""),
    program("command|exec|nohup|time|cross-env|caffeinate|chronic|unbuffer|rtk", Runs::Command, "-p -i"),
    program("timeout|gtimeout", Runs::Command, "-k= -s= --kill-after= --signal= --foreground --preserve-status"),
    program("env", Runs::Command, "-i -u= --unset="),
    program("nice|ionice|stdbuf", Runs::Command, "-n= -c= -o= -e= -i="),
    program("sudo", Runs::Command, "-E -H -n -u="),
    program("xvfb-run", Runs::Command, "-a -s= --auto-servernum --server-args="),
    program("dotenv run", Runs::Command, "-f="),
    program("dotenv", Runs::Command, "-e="),
    program("mise|asdf|bundle|composer exec", Runs::Command, ""),
    program("nix develop|shell -c|--command", Runs::Command, ""),
    program("xargs", Runs::PartialCommand, "-0 -r -n= -P= -I="),
    program("docker|podman compose exec|run *", Runs::PartialCommand, CONTAINER),
    program("docker|podman|docker-compose exec|run *", Runs::PartialCommand, CONTAINER),
    program("sh|bash|zsh -n", Runs::Nothing, "-e -u -x"),
    program("sh|bash|zsh -c|-lc|-ec|-euc", Runs::ShellText, "-e -u -x -l -o="),
    program("sh|bash|zsh", Runs::ShellFile, "-e -u -x -l -o="),
    // Task runners
    program("make|gmake|just|task -n", Runs::Nothing, ""),
    program("make|gmake", Runs::Targets(&[("check", Tests)]), "-j= --jobs= -s -k -B --no-print-directory"),
    program("just|task", Runs::Script, ""),
    program("mise run", Runs::Script, ""),
    program("pre-commit|prek run", Runs::WholeWith(Lint, &["-a", "--all-files"]), "--show-diff-on-failure"),
    // Rust and Go
    program("cargo test|t", Runs::Check(Tests), CARGO),
    program("cargo nextest run", Runs::Check(Tests), CARGO),
    program("cargo miri|hack|careful|valgrind test", Runs::Part(Tests), ""),
    program("cargo hack check|build", Runs::Part(Build), ""),
    program("cargo clippy", Runs::Check(Lint), CARGO),
    program("cargo build|b|check|c", Runs::Check(Build), CARGO),
    program("go test", Runs::WholeWith(Tests, &["./..."]), GO),
    program("go vet", Runs::WholeWith(Lint, &["./..."]), GO),
    program("go build", Runs::WholeWith(Build, &["./..."]), GO),
    program("golangci-lint run", Runs::Check(Lint), LINTER),
    program("staticcheck", Runs::WholeWith(Lint, &["./..."]), ""),
    // Python
    program(
        "uv|poetry|pdm|pipenv|hatch|pipx|rye|pixi|conda run",
        Runs::Command,
        "-m -n= --frozen --locked --no-sync --dev --all-extras --all-groups --extra= --group= --with= --python=",
    ),
    program("uvx", Runs::Command, "--with= --from= --python="),
    program("uv|poetry|pdm|hatch build", Runs::Check(Build), ""),
    program("python|py -m build", Runs::Check(Build), ""),
    program("python|py -m", Runs::Command, "-u -B -3 -W= -X="),
    program("python|py -c", Runs::Nothing, ""),
    program("python|py manage.py|./manage.py test", Runs::Check(Tests), "--keepdb --noinput --parallel"),
    program("manage.py|django-admin|hatch test", Runs::Check(Tests), "--keepdb --noinput --parallel"),
    program("coverage run", Runs::Command, "-m --branch --source="),
    program("pytest|py.test", Runs::Check(Tests), PYTEST),
    program("unittest discover", Runs::Check(Tests), "-b -f"),
    program("unittest|tox|nox", Runs::Check(Tests), "-b"),
    program("ruff check", Runs::Check(Lint), LINTER),
    program("flake8|pylint|mypy|pyright", Runs::Check(Lint), LINTER),
    // JavaScript
    program("npx|bunx|pnpx", Runs::Command, "-y --yes --no-install --bun -p= --package="),
    program("npm|pnpm|yarn|bun exec|dlx|x", Runs::Command, "-y --yes"),
    program("npm test|t", Runs::Check(Tests), NODE),
    program("pnpm|bun ci", Runs::Nothing, ""),
    program("bun build", Runs::Part(Build), ""),
    program("yarn workspace * run", Runs::Script, NODE),
    program("yarn workspace *", Runs::Script, NODE),
    program("npm|pnpm|yarn|bun|composer run|run-script", Runs::Script, NODE),
    program("pnpm|yarn|bun|composer", Runs::Script, NODE),
    program("turbo|lerna run", Runs::Targets(&[]), NODE),
    program("turbo", Runs::Targets(&[]), NODE),
    program("deno task", Runs::Script, ""),
    program("deno test", Runs::Check(Tests), "-A --allow-all --parallel --coverage"),
    program("node|tsx --test", Runs::Check(Tests), "--import= --test-reporter="),
    program("node -e|-p|-c|--eval|--check", Runs::Nothing, ""),
    program("vitest list|init|bench", Runs::Nothing, ""),
    program("vitest run", Runs::Check(Tests), NODE),
    program("jest|vitest|mocha|ava", Runs::Check(Tests), NODE),
    program("ng|nx|react-scripts test", Runs::Check(Tests), NODE),
    program("playwright|wasm-pack test", Runs::Part(Tests), ""),
    program("cypress run", Runs::Part(Tests), ""),
    program("biome check|lint|ci", Runs::Check(Lint), NODE),
    program("deno|next|ng|nx lint", Runs::Check(Lint), NODE),
    program("eslint|oxlint", Runs::Check(Lint), NODE),
    program("tsc|vue-tsc -v", Runs::Nothing, ""),
    program("tsc|vue-tsc", Runs::Check(Build), "--noEmit -b --build --pretty --skipLibCheck --incremental"),
    program("vite|next|nuxt|astro|ng|nx build", Runs::Check(Build), ""),
    // The rest
    program(
        "mvn|mvnw",
        Runs::Targets(&[("verify", Tests), ("package", Build), ("install", Build), ("test-compile", Build)]),
        "-B -U -e -o -ntp -T= --batch-mode --no-transfer-progress -DskipTests",
    ),
    program(
        "gradle|gradlew",
        Runs::Targets(&[("check", Tests)]),
        "--no-daemon --info --stacktrace --continue --parallel --rerun-tasks --console=",
    ),
    program("rake|sbt", Runs::Targets(&[]), ""),
    program("dotnet|swift|mix|dart|flutter|rails|meson|stack test", Runs::Check(Tests), "--no-build --no-restore -c="),
    program("dotnet|swift|mix|stack build|compile", Runs::Check(Build), "--no-restore -c= --warnings-as-errors"),
    program("php artisan test", Runs::Check(Tests), "--parallel"),
    program("rspec|phpunit|pest|ctest", Runs::Check(Tests), "--format= --fail-fast --output-on-failure -j="),
    program("cmake --build *", Runs::Check(Build), ""),
    program("bazel test", Runs::WholeWith(Tests, &["//..."]), ""),
    program("bazel build", Runs::WholeWith(Build, &["//..."]), ""),
    program("dart|flutter analyze", Runs::Check(Lint), ""),
    program("rubocop|shellcheck|swiftlint", Runs::Check(Lint), LINTER),
    program("python|py|node|tsx|ruby", Runs::SourceFile, "-u"),
];
