//! The explorer's files and the OpenAPI description, which are part of the binary.

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

macro_rules! explorer_file {
    ($name:literal, $media_type:expr) => {
        (concat!("/", $name), $media_type, include_str!(concat!("../explorer/", $name)))
    };
}

const FILES: &[(&str, &str, &str)] = &[
    ("/", "text/html; charset=utf-8", include_str!("../explorer/index.html")),
    ("/openapi.json", "application/json", include_str!("openapi.json")),
    explorer_file!("icon.svg", "image/svg+xml"),
    explorer_file!("pieces.svg", "image/svg+xml"),
    explorer_file!("styles/boards.css", STYLE),
    explorer_file!("styles/cells.css", STYLE),
    explorer_file!("styles/grid.css", STYLE),
    explorer_file!("styles/page.css", STYLE),
    explorer_file!("styles/points.css", STYLE),
    explorer_file!("styles/stage.css", STYLE),
    explorer_file!("styles/story.css", STYLE),
    explorer_file!("backend.js", SCRIPT),
    explorer_file!("dom.js", SCRIPT),
    explorer_file!("draw/board.js", SCRIPT),
    explorer_file!("draw/cells.js", SCRIPT),
    explorer_file!("draw/choices.js", SCRIPT),
    explorer_file!("draw/controls.js", SCRIPT),
    explorer_file!("draw/layout.js", SCRIPT),
    explorer_file!("draw/overview.js", SCRIPT),
    explorer_file!("draw/page.js", SCRIPT),
    explorer_file!("draw/panel.js", SCRIPT),
    explorer_file!("draw/pits.js", SCRIPT),
    explorer_file!("draw/review.js", SCRIPT),
    explorer_file!("draw/strip.js", SCRIPT),
    explorer_file!("draw/targets.js", SCRIPT),
    explorer_file!("draw/words.js", SCRIPT),
    explorer_file!("input/controls.js", SCRIPT),
    explorer_file!("input/drag.js", SCRIPT),
    explorer_file!("input/keys.js", SCRIPT),
    explorer_file!("main.js", SCRIPT),
    explorer_file!("state/address.js", SCRIPT),
    explorer_file!("state/answers.js", SCRIPT),
    explorer_file!("state/game.js", SCRIPT),
    explorer_file!("state/levels.js", SCRIPT),
    explorer_file!("state/opening.js", SCRIPT),
    explorer_file!("state/paths.js", SCRIPT),
    explorer_file!("state/playing.js", SCRIPT),
    explorer_file!("state/review.js", SCRIPT),
    explorer_file!("state/setup.js", SCRIPT),
    explorer_file!("state/state.js", SCRIPT),
    explorer_file!("state/update.js", SCRIPT),
];

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.iter().fold(Router::new(), |router, &(path, media_type, text)| {
        let headers = [
            (CONTENT_TYPE, media_type),
            (CACHE_CONTROL, "no-cache"),
            (CONTENT_SECURITY_POLICY, "default-src 'self'"),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        router.route(path, get(move || async move { (headers, text) }))
    })
}
