//! `newhope-party initiate|respond`: trades messages as lines of hex, then prints the key.

use std::error::Error;
use std::io::stdin;

use latkex::Exchange;
use latkex::study::NewHope;

fn main() -> Result<(), Box<dyn Error>> {
    let key = match std::env::args().nth(1).as_deref() {
        Some("initiate") => {
            let (first, state) = NewHope::initiate()?;
            send(&first);
            NewHope::finish(state, &receive()?)?
        }
        Some("respond") => {
            let (reply, key) = NewHope::respond(&receive()?)?;
            send(&reply);
            key
        }
        _ => return Err("usage: newhope-party initiate|respond".into()),
    };
    send(key.as_bytes());
    Ok(())
}

fn send(bytes: &[u8]) {
    println!("{}", hex::encode(bytes));
}

fn receive() -> Result<Vec<u8>, Box<dyn Error>> {
    let line = stdin().lines().next().ok_or("the peer sent nothing")??;
    Ok(hex::decode(line)?)
}
