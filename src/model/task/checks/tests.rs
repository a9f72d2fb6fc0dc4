use super::Check::{Build, Lint, Tests};
use super::*;

/// Each line of `commands` runs that check and no other. Lists every line that is read otherwise.
fn assert_runs(check: Check, is_whole: bool, commands: &str) {
    let is_right = |line: &&str| Check::in_command(line) == [check] && check.is_whole_in(line) == is_whole;
    let wrong: Vec<&str> = commands.lines().map(str::trim).filter(|line| !is_right(line)).collect();
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn whole_checks_are_recognised_through_wrappers() {
    assert_runs(
        Tests,
        true,
        r#"pytest -q
        python3.12 -m pytest -xvs --tb short -n4 --cov=src
        uv run --with pytest-xdist pytest
        poetry run coverage run -m pytest
        python -m unittest discover
        python manage.py test
        timeout -k 5 300 cargo test
        env -u HOME X=1 nice -n 10 cargo +nightly test --workspace -- --nocapture
        RUST_LOG="a b" cargo nextest run
        go test -race -count=1 ./...
        npm test
        npm test -- --watchAll=false > out.txt 2>&1
        npm run test:ci
        pnpm -r test
        yarn vitest run
        npx --yes jest@29 --ci
        just ci
        make ci
        make -j test
        make -j 4 clean check
        ./mvnw -B verify
        bash -c 'cargo test'
        sh scripts/run_tests.sh
        tests/run
        cd . && pytest # -k slow
        pytest tests/a.py && pytest
        source .venv/bin/activate && pytest | tail -5
        .\gradlew.bat test
        npm.cmd test
        .venv\Scripts\pytest.exe"#,
    );
    assert_runs(
        Lint,
        true,
        "ruff check .
        pre-commit run -a
        cargo clippy --all-targets -- -D warnings
        go vet ./...
        golangci-lint run
        npx eslint . --max-warnings 0",
    );
    assert_runs(Build, true, "npx tsc --noEmit\ncargo check\nnpm run type-check\nmvn package -DskipTests");
}

#[test]
fn a_part_of_a_check_is_not_whole() {
    assert_runs(
        Tests,
        false,
        r#"pytest tests/test_a.py -q
        pytest -k "login and not slow"
        pytest -xk login
        pytest --lf
        pytest --an-unknown-flag
        pytest $(git diff --name-only)
        PYTEST_ADDOPTS="-k a" pytest
        export TESTS=a; make test
        uv run --directory api pytest
        git diff --name-only | xargs pytest
        docker compose run --rm api pytest
        cargo test --lib
        cargo test -p core
        cargo test -- login
        cargo miri test
        npx playwright test
        go test
        go test ./pkg/util
        go test -run TestLogin ./...
        go test -short ./...
        cd sub && npm test
        (cd sub; npm test)
        bash -c "cd sub && npm test"
        npm --prefix web test
        npm test -w web
        npm test -- login
        npm run test:unit
        pnpm --filter build test
        yarn workspace web test
        make -C lint test
        make test ONLY=login
        just test login
        mvn test -Dtest=Login
        ./gradlew :app:test
        ./gradlew integrationTest
        packages/web/test.sh"#,
    );
    assert_runs(
        Lint,
        false,
        "ruff check src/a.py\npre-commit run\npre-commit run ruff -a\nSKIP=mypy pre-commit run -a",
    );
    assert_runs(Build, false, "gradle build -x test\ntsc -p web\nnpm run build:test");
}

#[test]
fn naming_a_check_does_not_run_it() {
    for command in [
        "python -m pip install pytest",
        "uv pip install pytest",
        "uv add --dev ruff",
        "npm ls jest",
        "npm ci",
        "pnpm ci",
        "yarn why jest",
        "cargo install cargo-nextest",
        "cargo run -- test",
        "go get example.com/test",
        "echo cargo test",
        "echo 'a && npm test'",
        "echo $(which pytest; true)",
        "which pytest",
        "command -v pytest",
        "pytest --version",
        "cargo test --no-run",
        "make -n test",
        "mvn verify -DskipTests",
        "npm run test:setup",
        "just deploy test",
        "ruff format .",
        "pre-commit install",
        "npx playwright install",
        "python -c 'import pytest'",
        "python test_idea.py",
        "bash -n scripts/test.sh",
        "/usr/bin/test -f a",
        "./build/server",
        "ls > tests/run",
        "ls # ; npm test",
        "git commit -m \"fix; npm test\"",
        "git commit -m \"$(cat <<'EOF'\nSay \"it's\" (once\nnpm test\nEOF\n)\"",
        "cat > run.sh <<'EOF'\nnpm test\nEOF",
        "cat <<A <<-B\nA\npytest\n\tB",
        "echo \"open; npm test",
        "meridian-tui check",
        "timeout 60 ./target/debug/meridian-tui check TASK-001",
        "",
    ] {
        assert_eq!(Check::in_command(command), [], "{command}");
    }
}

#[test]
fn each_check_of_a_command_is_judged_alone() {
    let command = "cat > a.py <<EOF\nit's\nEOF\nruff check . && \\\n  pytest a.py";
    assert_eq!(Check::in_command(command), [Tests, Lint]);
    assert_eq!(Check::ALL.map(|check| check.is_whole_in(command)), [false, true, false]);
    assert_eq!(Check::in_command("make lint test build"), Check::ALL);
}

#[test]
fn an_exit_code_counts_only_where_a_failure_would_show() {
    for (command, is_its_own) in [
        ("cd api && npm test >out 2>&1", true),
        ("npm test &>out;\n", true),
        ("pytest -k 'a|b; c'", true),
        ("cd api; npm test", true),
        ("git ls-files | xargs ruff check", true),
        ("set -o pipefail; pytest | tail -5", true),
        ("set -euo pipefail\npytest |& tee log\necho done", true),
        ("npm test &", false),
        ("pytest | tail -5", false),
        ("pytest || true", false),
        ("true || pytest", false),
        ("! pytest", false),
        ("pytest; echo done", false),
        ("ruff check .; pytest", false),
        ("(pytest) | tail", false),
        ("bash -c 'pytest | tail'", false),
        ("echo set -o pipefail; pytest | tail", false),
        ("set -o pipefail; set +o pipefail; pytest | tail", false),
        ("set -o pipefail; pytest | tail; echo done", false),
        ("set -o pipefail; pytest | grep FAILED", false),
        ("set -e; pytest && echo ok; echo done", false),
        ("git push; ls", false),
    ] {
        assert_eq!(exit_code_is_its_own(command), is_its_own, "{command}");
    }
}
