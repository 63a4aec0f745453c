//! Responses, and the one error type that decides a status.

use std::fmt::Display;

use axum::body::Bytes;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use hindsolve_query::{Error, ErrorKind};
use serde::Serialize;

pub type Reply<T = Json> = Result<T, Refusal>;

/// A response that is already JSON text.
pub struct Json(pub Vec<u8>);

impl Json {
    pub fn of(value: &impl Serialize) -> Self {
        let mut json = Self(Vec::with_capacity(1024));
        json.append(value);
        json.0.push(b'\n');
        json
    }

    pub fn append(&mut self, value: &impl Serialize) {
        serde_json::to_writer(&mut self.0, value).expect("memory takes every write, and every key is a string");
    }
}

impl IntoResponse for Json {
    fn into_response(self) -> Response {
        json_response(self.0.into())
    }
}

pub fn json_response(body: Bytes) -> Response {
    let mut response = Response::new(body.into());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}

/// Why a request gets no answer. It serialises like the command line's JSON errors.
#[derive(Clone, Debug, Serialize)]
pub struct Refusal {
    #[serde(skip)]
    pub status: StatusCode,
    pub error: String,
    pub kind: &'static str,
}

impl Refusal {
    pub fn new(status: StatusCode, kind: &'static str, cause: impl Display) -> Self {
        Self { status, error: cause.to_string(), kind }
    }

    pub fn bad_request(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, ErrorKind::BadRequest.as_str(), cause)
    }

    pub fn not_found(cause: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", cause)
    }

    pub fn too_large(cause: impl Display) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", cause)
    }

    /// Whether the table or the server is at fault, and not the request or a solve that has yet to finish.
    pub fn is_fault(&self) -> bool {
        self.status == StatusCode::INTERNAL_SERVER_ERROR
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        use ErrorKind::{BadGame, BadPosition, BadRequest, Interrupted, OutsideTable, TimeLimit, Unfinished};
        let status = match error.kind() {
            BadGame | BadPosition | BadRequest | OutsideTable => StatusCode::BAD_REQUEST,
            Interrupted | Unfinished | TimeLimit => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error.kind().as_str(), error)
    }
}

impl From<QueryRejection> for Refusal {
    fn from(rejection: QueryRejection) -> Self {
        Self::bad_request(rejection.body_text().replace("Failed to deserialize query string", "bad parameters"))
    }
}

impl From<PathRejection> for Refusal {
    fn from(_: PathRejection) -> Self {
        Self::not_found("no table has that name, which is not UTF-8; GET /tables lists them")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json::of(&self)).into_response()
    }
}
