//! From a request to the function that answers it.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_REQUEST_HEADERS, CONTENT_TYPE,
};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde_json::json;

use crate::lane::Lane;
use crate::reply::{Json, Refusal, Reply};
use crate::tables::Tables;
use crate::{assets, batch, choice, gamesolver, limits, query, view};

/// How a server treats its clients.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How long a client may take to send its headers, to send its body, or to read more of an answer.
    pub patience: Duration,
    /// The origin whose web pages may read answers, or `*` for any.
    pub allow_origin: Option<HeaderValue>,
}

struct Site {
    tables: Tables,
    patience: Duration,
}

type Shared = State<Arc<Site>>;
/// The extractors' own errors are plain text, so the handlers take them and answer in JSON.
type Name = Result<Path<String>, PathRejection>;
type Parameters<T> = Result<Query<T>, QueryRejection>;

pub fn router(tables: Tables, settings: Settings) -> Router {
    let router = assets::routes()
        .route("/tables", get(list))
        .route("/tables/{name}", get(describe))
        .route("/tables/{name}/query", get(ask_one))
        .route("/tables/{name}/move", get(choose))
        .route("/tables/{name}/batch", post(ask_many))
        .route("/tables/{name}/view", post(show))
        .route("/solve", get(score_columns))
        .fallback(no_such_path)
        .method_not_allowed_fallback(wrong_method)
        .with_state(Arc::new(Site { tables, patience: settings.patience }));
    let Some(origin) = settings.allow_origin else { return router };
    router.layer(from_fn_with_state(origin, let_in))
}

/// Lets pages from `origin` read every answer, and send any header. A browser asks about that first, with `OPTIONS`.
async fn let_in(State(origin): State<HeaderValue>, request: Request, next: Next) -> Response {
    let mut response = if request.method() == Method::OPTIONS {
        let wanted = request.headers().get(ACCESS_CONTROL_REQUEST_HEADERS).cloned();
        let headers = [
            (ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("GET, POST")),
            (ACCESS_CONTROL_ALLOW_HEADERS, wanted.unwrap_or(HeaderValue::from_static("content-type"))),
        ];
        (StatusCode::NO_CONTENT, headers).into_response()
    } else {
        next.run(request).await
    };
    response.headers_mut().insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    response
}

async fn list(State(site): Shared) -> Json {
    let tables: Vec<_> = site.tables.entries().iter().map(|entry| entry.summary()).collect();
    Json::of(&json!({ "tables": tables }))
}

async fn describe(State(site): Shared, name: Name) -> Reply {
    Ok(Json::of(&site.tables.find(&name?)?.summary()))
}

async fn ask_one(State(site): Shared, name: Name, parameters: Parameters<query::Parameters>) -> Reply<Response> {
    let (entry, Query(parameters)) = (site.tables.find(&name?)?, parameters?);
    entry.ask(parameters.lane(), move |job| query::answer(job, &parameters)).await
}

async fn choose(State(site): Shared, name: Name, parameters: Parameters<choice::Parameters>) -> Reply<Response> {
    let (entry, Query(parameters)) = (site.tables.find(&name?)?, parameters?);
    entry.ask(Lane::Quick, move |job| choice::answer(job, &parameters)).await
}

async fn ask_many(
    State(site): Shared,
    name: Name,
    parameters: Parameters<batch::Parameters>,
    headers: HeaderMap,
    body: Body,
) -> Reply<Response> {
    let body = read(body, site.patience).await;
    let (entry, Query(parameters), body) = (site.tables.find(&name?)?, parameters?, body?);
    let media_type = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default().to_owned();
    entry.ask(Lane::Long, move |job| batch::answer(job, &parameters, &media_type, &body)).await
}

async fn show(State(site): Shared, name: Name, body: Body) -> Reply<Response> {
    let body = read(body, site.patience).await;
    let (entry, body) = (site.tables.find(&name?)?, body?);
    entry.ask(Lane::Long, move |job| view::answer(job, &body)).await
}

async fn score_columns(State(site): Shared, parameters: Parameters<gamesolver::Parameters>) -> Reply<Response> {
    let Query(parameters) = parameters?;
    let entry = gamesolver::choose(&site.tables, &parameters)?;
    entry.ask(Lane::Quick, move |job| gamesolver::answer(job.table, &parameters)).await
}

async fn no_such_path(uri: Uri) -> Refusal {
    Refusal::not_found(format!("nothing is served at {}; /openapi.json describes the API", uri.path()))
}

async fn wrong_method(method: Method, uri: Uri) -> Refusal {
    let cause = format!("{} does not take {method}; /openapi.json describes the API", uri.path());
    Refusal { status: StatusCode::METHOD_NOT_ALLOWED, ..Refusal::bad_request(cause) }
}

async fn read(mut body: Body, patience: Duration) -> Reply<Bytes> {
    let reading = async {
        match Limited::new(&mut body, limits::BODY_BYTES).collect().await {
            Ok(collected) => Ok(collected.to_bytes()),
            Err(cause) if cause.is::<LengthLimitError>() => {
                // Hanging up on a client that is still sending would lose it the explanation.
                let mut rest = Limited::new(&mut body, limits::BODY_BYTES_DISCARDED);
                while let Some(Ok(_)) = rest.frame().await {}
                Err(Refusal::too_large(format!("the body is over {} MiB; send it in parts", limits::BODY_BYTES >> 20)))
            }
            Err(cause) => Err(Refusal::bad_request(format!("cannot read the body: {cause}"))),
        }
    };
    tokio::time::timeout(patience, reading).await.unwrap_or_else(|_| {
        let cause = format!("the body did not arrive within {patience:?}");
        Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "timeout", cause))
    })
}
