//! Accepting connections, and dropping those that are too slow.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutStream;

use crate::limits;
use crate::routes::{self, Settings};
use crate::tables::Tables;

/// How often the flag that stops the server is looked at.
const POLL: Duration = Duration::from_millis(50);

/// A server that has its address. Clients that come before [`Server::run`] wait.
pub struct Server {
    listener: TcpListener,
}

impl Server {
    /// Takes this address. Port 0 means any free one.
    pub fn bind(host: &str, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((host.trim_matches(['[', ']']), port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener })
    }

    /// Where the server listens.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves until `stop` is set.
    pub fn run(self, tables: Tables, settings: Settings, stop: &AtomicBool) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            // The blocking threads do the probing, and need the other half of the cores.
            .worker_threads(thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2)))
            .enable_all()
            .build()?;
        let patience = settings.patience;
        let served = runtime.block_on(accept(self.listener, routes::router(tables, settings), patience, stop));
        // A probe that is stuck on a disk must not keep the process alive.
        runtime.shutdown_background();
        served
    }
}

async fn accept(listener: TcpListener, router: Router, patience: Duration, stop: &AtomicBool) -> io::Result<()> {
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let seats = Arc::new(Semaphore::new(limits::CONNECTIONS));
    while !stop.load(Relaxed) {
        let next_client = async { (Arc::clone(&seats).acquire_owned().await, listener.accept().await) };
        match timeout(POLL, next_client).await {
            Ok((seat, Ok((stream, _)))) => {
                let connection = converse(stream, router.clone(), patience);
                tokio::spawn(async move { (connection.await, seat) });
            }
            // The client has already left, or the process is out of files until another does.
            Ok((_, Err(_))) => sleep(POLL).await,
            Err(_) => {}
        }
    }
    Ok(())
}

/// Answers one connection's requests. A client that hangs up drops the one in hand, which ends its work.
async fn converse(stream: TcpStream, router: Router, patience: Duration) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(patience));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(limits::HEAD_BYTES);
    let _ = http.serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(router)).await;
}
