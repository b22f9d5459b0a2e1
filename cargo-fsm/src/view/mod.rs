//! The server behind `cargo fsm view`.

mod api;
mod catalogue;
mod description;
mod http;
mod sources;

use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use self::api::Api;
use self::http::{Request, Response};
use crate::source::Workspace;

macro_rules! page_files {
    ($media_type:literal: $($name:literal),*) => {
        [$((concat!("/", $name), $media_type, include_str!(concat!("page/", $name)))),*]
    };
}

/// All that is ever served by name: its path, its media type and its text.
const FILES: [&[(&str, &str, &str)]; 3] = [
    &[
        ("/", "text/html", include_str!("page/index.html")),
        ("/diagram.css", "text/css", crate::diagram::STYLE),
    ],
    &page_files!("text/css": "page.css", "marks.css"),
    &page_files!("text/javascript": "app.js", "canvas.js", "common.js", "machines.js", "replay.js", "simulate.js", "source.js", "steps.js"),
];

/// A server that listens, but does not answer yet.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    api: Api,
}

impl Server {
    /// Listens on loopback. Port 0 is any free one.
    ///
    /// Without a `recording`, the page offers the one that `cargo fsm record` last wrote.
    pub fn new(
        workspace: Option<Workspace>,
        recording: Option<PathBuf>,
        port: u16,
    ) -> Result<Self> {
        let api = Api::new(workspace, recording)?;
        let listener =
            http::listen(port).with_context(|| format!("cannot listen on port {port}"))?;
        Ok(Self { listener, api })
    }

    /// The address of the page.
    pub fn address(&self) -> Result<String> {
        Ok(format!("http://{}/", self.listener.local_addr()?))
    }

    /// Answers requests until the program is ended.
    pub fn run(self) {
        let api = Mutex::new(self.api);
        http::serve(&self.listener, &|Request { is_post, path, body }| {
            if let Some(question) = path.strip_prefix("/api/").filter(|_| is_post) {
                let mut api = api.lock().unwrap_or_else(PoisonError::into_inner);
                return match api.answer(question, &body) {
                    Ok(answer) => Response::ok("application/json", answer.to_string()),
                    Err(error) => Response::error("400 Bad Request", format!("{error:#}")),
                };
            }
            match FILES.iter().copied().flatten().find(|(name, ..)| *name == path) {
                Some((_, media_type, text)) => Response::ok(media_type, *text),
                None => Response::error("404 Not Found", "There is no such page."),
            }
        });
    }
}
