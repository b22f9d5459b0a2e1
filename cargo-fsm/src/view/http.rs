//! An HTTP server for one page on this computer.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_BODY_BYTES: u64 = 4 << 20;
const TIMEOUT: Duration = Duration::from_secs(10);
/// The page runs no script but its own, and no other page can frame it.
const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'";

/// A request that comes from the page, or from the person's own hand.
pub struct Request {
    pub is_post: bool,
    pub path: String,
    pub body: Vec<u8>,
}

pub struct Response {
    pub status: &'static str,
    pub media_type: &'static str,
    pub body: Vec<u8>,
}

impl Response {
    pub fn ok(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: "200 OK", media_type, body: body.into() }
    }

    pub fn error(status: &'static str, message: impl ToString) -> Self {
        Self { status, media_type: "text/plain", body: message.to_string().into() }
    }
}

pub fn listen(port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
}

/// Answers requests for ever, each on a thread, so that an idle connection holds up no other.
pub fn serve(listener: &TcpListener, answer: &(dyn Fn(Request) -> Response + Sync)) {
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            // A browser that hangs up is nobody's error.
            let _ = thread::Builder::new().spawn_scoped(scope, move || exchange(&stream, answer));
        }
    });
}

fn exchange(mut stream: &TcpStream, answer: &dyn Fn(Request) -> Response) -> io::Result<()> {
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.set_write_timeout(Some(TIMEOUT))?;
    let Response { status, media_type, body } =
        read(stream)?.map_or_else(|refusal| refusal, answer);
    let head = format!(
        "HTTP/1.1 {status}\r\n\
         Content-Type: {media_type}; charset=utf-8\r\n\
         Content-Length: {}\r\n\
         Content-Security-Policy: {POLICY}\r\n\
         Cross-Origin-Resource-Policy: same-origin\r\n\
         X-Content-Type-Options: nosniff\r\n\
         Cache-Control: no-store\r\n\
         Connection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(&[head.as_bytes(), &body].concat())
}

/// The request, or the response that refuses it.
fn read(stream: &TcpStream) -> io::Result<Result<Request, Response>> {
    let mut reader = BufReader::new(stream).take(MAX_HEAD_BYTES);
    let mut head = Vec::new();
    while reader.read_until(b'\n', &mut head)? > "\r\n".len() {}
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(&head).is_ok_and(|status| status.is_complete()) {
        return Ok(Err(Response::error("400 Bad Request", "This is not an HTTP request.")));
    }
    let header = |name: &str| {
        let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        header.map(|header| String::from_utf8_lossy(header.value))
    };
    let length = header("content-length").map_or(Ok(0), |length| length.parse());
    let Ok(length @ ..=MAX_BODY_BYTES) = length else {
        return Ok(Err(Response::error("413 Content Too Large", "The request is too large.")));
    };
    let mut body = Vec::new();
    reader.set_limit(length);
    reader.read_to_end(&mut body)?;

    let host = header("host").unwrap_or_default();
    if !is_local(&host) || header("origin").is_some_and(|origin| origin != format!("http://{host}"))
    {
        return Ok(Err(Response::error("403 Forbidden", "This server answers only its own page.")));
    }
    let path = request.path.and_then(|path| path.split('?').next()).unwrap_or("").to_owned();
    Ok(Ok(Request { is_post: request.method == Some("POST"), path, body }))
}

/// Another name could be a web site's that was pointed here. Any port will do, for tunnels.
fn is_local(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    ["127.0.0.1", "localhost"].contains(&name) && port.parse::<u16>().is_ok()
}
