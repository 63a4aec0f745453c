//! The explorer's files and the OpenAPI description, which are part of the binary.

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";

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
    explorer_file!("page.css", "text/css; charset=utf-8"),
    explorer_file!("boards.css", "text/css; charset=utf-8"),
    explorer_file!("address.js", SCRIPT),
    explorer_file!("api.js", SCRIPT),
    explorer_file!("board.js", SCRIPT),
    explorer_file!("dom.js", SCRIPT),
    explorer_file!("main.js", SCRIPT),
    explorer_file!("panel.js", SCRIPT),
    explorer_file!("strip.js", SCRIPT),
    explorer_file!("words.js", SCRIPT),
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
