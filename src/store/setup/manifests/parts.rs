//! Which parts a project has, as far as the code guide has sections for them.
//!
//! A section that is sent needlessly costs little, and one that is missing can be switched on, so names are enough.

use std::collections::VecDeque;
use std::path::Path;

use serde_json::Value;
use strum::VariantArray;

use crate::store::Store;
use crate::store::fs::disk;
use crate::store::setup::manifests::Root;

const MAX_DEPTH: usize = 4;
const MAX_FOLDERS: usize = 400;
/// What lies in these is not the product.
const ASIDE: &str = "node_modules target vendor third_party venv dist build docs doc website site examples example \
    samples test tests testdata fixtures e2e bench benches benchmarks";
/// Manifests in which any word may name a dependency.
const WORDY_MANIFESTS: &str = "pyproject.toml requirements.txt Pipfile setup.py go.mod Gemfile pom.xml build.gradle \
    build.gradle.kts mix.exs Package.swift pubspec.yaml";

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
enum Part {
    Service,
    Database,
    Frontend,
}

/// What shows a part, each list separated by spaces.
struct Signs {
    dependencies: &'static str,
    /// The names of its files, or after a dot their extensions.
    files: &'static str,
}

impl Part {
    fn sections(self) -> &'static [&'static str] {
        match self {
            Self::Service => &["APIs", "Services"],
            Self::Database => &["Data"],
            Self::Frontend => &["Frontend", "Accessibility"],
        }
    }

    fn signs(self) -> Signs {
        match self {
            Self::Service => Signs {
                dependencies: "express fastify koa hono elysia restify @hapi/hapi @nestjs/core @trpc/server \
                    @apollo/server @grpc/grpc-js next nuxt @sveltejs/kit bullmq axum actix-web rocket warp poem tonic \
                    lambda_http django flask fastapi starlette sanic tornado litestar celery gunicorn uvicorn gin-gonic \
                    labstack gofiber go-chi gorilla rails sinatra sidekiq spring-boot-starter-web \
                    spring-boot-starter-webflux spring-boot-starter-webmvc io.quarkus io.ktor io.micronaut \
                    laravel/framework symfony/framework-bundle slim/slim phoenix vapor microsoft.net.sdk.web",
                files: "Procfile fly.toml serverless.yml wrangler.toml wrangler.jsonc openapi.yaml openapi.yml \
                    openapi.json swagger.yaml swagger.json server.go",
            },
            Self::Database => Signs {
                dependencies: "pg postgres mysql mysql2 sqlite3 better-sqlite3 mongodb mongoose @prisma/client \
                    drizzle-orm typeorm sequelize knex kysely @supabase/supabase-js redis ioredis sqlx diesel sea-orm \
                    rusqlite tokio-postgres sqlalchemy sqlmodel django psycopg psycopg2 psycopg2-binary asyncpg pymongo \
                    gorm.io pgx go-sql-driver go-sqlite3 rails activerecord sequel spring-boot-starter-data-jpa \
                    hibernate-core postgresql laravel/framework doctrine/orm ecto_sql microsoft.entityframeworkcore",
                files: ".sql .prisma",
            },
            Self::Frontend => Signs {
                dependencies: "react-dom react-native vue svelte solid-js preact lit astro next nuxt @angular/core \
                    jquery tailwindcss electron yew leptos dioxus tauri streamlit flutter phoenix_live_view",
                files: ".vue .svelte .erb .heex .razor .cshtml .blade.php .twig .css .scss index.html base.html",
            },
        }
    }
}

/// The headings of the sections that nothing in the project calls for.
pub fn needless_sections(store: &Store) -> Vec<String> {
    let root = Root { store };
    let paths = paths_in(root);
    let dependencies: Vec<String> = paths.iter().flat_map(|path| dependencies_in(root, path)).collect();
    let mut needless = Vec::new();
    for part in Part::VARIANTS {
        let signs = part.signs();
        let is_there = signs.dependencies.split_whitespace().any(|name| dependencies.iter().any(|known| known == name))
            || signs.files.split_whitespace().any(|sign| paths.iter().any(|path| is_named(path, sign)));
        if !is_there {
            needless.extend(part.sections().iter().map(|heading| (*heading).to_owned()));
        }
    }
    needless
}

fn is_named(path: &str, sign: &str) -> bool {
    if sign.starts_with('.') { path.ends_with(sign) } else { Path::new(path).ends_with(sign) }
}

/// The files nearest to the root, by their path from it.
fn paths_in(root: Root<'_>) -> Vec<String> {
    let mut paths = Vec::new();
    let mut waiting = VecDeque::from([(String::new(), 0)]);
    for _ in 0..MAX_FOLDERS {
        let Some((folder, depth)) = waiting.pop_front() else { break };
        for entry in disk::entries(&root.store.root.join(&folder)) {
            let path = format!("{folder}{}", entry.name);
            if !entry.is_folder {
                paths.push(path);
            } else if depth < MAX_DEPTH
                && !entry.name.starts_with('.')
                && !ASIDE.split_whitespace().any(|name| name == entry.name)
                && !entry.is_link
            {
                waiting.push_back((path + "/", depth + 1));
            }
        }
    }
    paths
}

/// Nothing for a file that is no manifest. Where a manifest sets apart what only tests need, that is left out.
fn dependencies_in(root: Root<'_>, path: &str) -> Vec<String> {
    let keys = |table: &Value| Vec::from_iter(table.as_object().into_iter().flat_map(|table| table.keys().cloned()));
    match Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or_default() {
        "package.json" => keys(&root.json(path)["dependencies"]),
        "composer.json" => keys(&root.json(path)["require"]),
        "Cargo.toml" => keys(&root.toml(path)["dependencies"]),
        name if name.ends_with(".csproj") || WORDY_MANIFESTS.split_whitespace().any(|known| known == name) => {
            let text = root.text(path).unwrap_or_default().to_lowercase();
            // An address names a project's home, not what it needs.
            let lines = text.lines().filter(|line| !line.contains("// indirect") && !line.contains("://"));
            let words =
                lines.flat_map(|line| line.split(|mark: char| !mark.is_alphanumeric() && !"-_.".contains(mark)));
            words.map(str::to_owned).collect()
        }
        _ => Vec::new(),
    }
}
