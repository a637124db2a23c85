//! An agent with no mind of its own: it passes its stdin to the test at the address in its argument, and obeys orders.
//!
//! An order is a line with its name and the length of its payload, then the payload.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, Ordering};

/// It no longer reads stdin, so it does not end when that is closed either.
static IS_DEAF: AtomicBool = AtomicBool::new(false);

fn main() -> io::Result<()> {
    let address = std::env::args().next_back().expect("an address");
    let socket = TcpStream::connect(address)?;
    socket.set_nodelay(true)?;
    let mut to_test = socket.try_clone()?;
    std::thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            let count = io::stdin().read(&mut buffer).unwrap_or(0);
            if IS_DEAF.load(Ordering::Relaxed) {
                return;
            }
            if count == 0 || to_test.write_all(&buffer[..count]).is_err() {
                std::process::exit(0);
            }
        }
    });

    let mut orders = BufReader::new(socket);
    loop {
        let mut line = String::new();
        orders.read_line(&mut line)?;
        let Some((order, length)) = line.trim_end().split_once(' ') else { return Ok(()) };
        let mut payload = vec![0; length.parse().expect("a length")];
        orders.read_exact(&mut payload)?;
        match order {
            "stdout" => io::stdout().write_all(&payload).and_then(|()| io::stdout().flush())?,
            "stderr" => io::stderr().write_all(&payload)?,
            "exit" => std::process::exit(payload[0].into()),
            "stop-reading" => IS_DEAF.store(true, Ordering::Relaxed),
            _ => panic!("an unknown order: {order}"),
        }
    }
}
