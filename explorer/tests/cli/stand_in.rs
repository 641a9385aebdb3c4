//! Stands in for a board: the emulator behind a pseudo-terminal, and a folder for the bootloader.

use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use frisk_device::{Core, Emulator, Error, Image, Link};
use frisk_protocol::{Deframer, Reply};
use serialport::{SerialPort, TTYPort};

use super::*;

/// The stand-in flasher. It fails unless the bootloader's folder is there.
const FLASH: &str = "cp {uf2} drive/new && mv drive/new drive/firmware.uf2";

/// What goes wrong with one request of the host.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    TornRequest,
    TornReply,
    /// Before the reply.
    Noise,
    /// The port goes before the request arrives, and comes back.
    Disconnect,
    /// The same, and the chip is reset.
    PowerCut,
    /// The chip is reset and the port stays, as behind a serial adapter.
    Reset,
    /// From here on, only noise.
    Death,
    /// The port goes for good.
    Unplugged,
}

#[derive(Default)]
pub struct Script {
    /// By the number of the request since the start, from 1. Repeats don't count.
    pub faults: Vec<(usize, Fault)>,
    /// How long the firmware runs before the host can attach.
    pub attach_after: Duration,
    /// Whether flashing leaves the first image where it is.
    pub is_write_protected: bool,
}

/// One flashing, and each run that the firmware then reported.
#[derive(Debug)]
pub struct Boot {
    pub core: Core,
    pub cycles: Vec<u64>,
}

pub struct StandIn {
    is_over: Arc<AtomicBool>,
    thread: JoinHandle<Vec<Boot>>,
}

impl StandIn {
    /// A board in its bootloader, whose port will be `tty` in the folder.
    pub fn start(folder: &Folder, script: Script) -> Self {
        let is_over = Arc::new(AtomicBool::new(false));
        let mut board = Board {
            folder: folder.path(""),
            script,
            is_over: Arc::clone(&is_over),
            requests: 0,
            boots: Vec::new(),
        };
        let thread = std::thread::spawn(move || {
            let mut flash = None;
            while let Some(image) = board.bootloader() {
                if !board.script.is_write_protected || flash.is_none() {
                    flash = Some(image);
                }
                board.run(flash.as_ref().unwrap());
            }
            assert!(board.script.faults.is_empty(), "a fault was never injected");
            board.boots
        });
        Self { is_over, thread }
    }

    pub fn frisk(&self, folder: &Folder, args: &str) -> Ran {
        folder.frisk_with(&format!("{args} --device board:tty"), |command| {
            command.env("FRISK_FLASH", FLASH)
        })
    }

    pub fn stop(self) -> Vec<Boot> {
        self.is_over.store(true, Ordering::Relaxed);
        self.thread.join().unwrap()
    }
}

/// A pseudo-terminal, under a name that is there only while it is.
struct Cable {
    ours: TTYPort,
    _theirs: TTYPort,
    name: PathBuf,
}

impl Cable {
    fn plug(name: PathBuf) -> Self {
        let (ours, theirs) = TTYPort::pair().unwrap();
        std::os::unix::fs::symlink(theirs.name().unwrap(), &name).unwrap();
        // Unlike the originals, clones are not inherited by other tests' programs.
        let [mut ours, _theirs] = [ours, theirs].map(|port| port.try_clone_native().unwrap());
        ours.set_timeout(Duration::from_millis(1)).unwrap();
        Self { ours, _theirs, name }
    }

    /// What nobody reads is lost, as on a wire.
    fn write(&mut self, bytes: &[u8]) {
        let _ = self.ours.write_all(bytes);
    }
}

impl Drop for Cable {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.name);
    }
}

/// Splits off the first frame, once it is whole.
fn frame(bytes: &mut Vec<u8>) -> Option<Vec<u8>> {
    let end = bytes.windows(2).position(|pair| pair[0] != 0 && pair[1] == 0)?;
    Some(bytes.drain(..end + 2).collect())
}

struct Board {
    folder: PathBuf,
    script: Script,
    is_over: Arc<AtomicBool>,
    requests: usize,
    boots: Vec<Boot>,
}

impl Board {
    /// Lets time pass. False once the test has ended.
    fn pause(&self, milliseconds: u64) -> bool {
        std::thread::sleep(Duration::from_millis(milliseconds));
        !self.is_over.load(Ordering::Relaxed)
    }

    fn bootloader(&self) -> Option<Image> {
        let drive = self.folder.join("drive");
        self.pause(100).then(|| std::fs::create_dir(&drive).unwrap())?;
        while self.pause(20) {
            if let Ok(uf2) = std::fs::read(drive.join("firmware.uf2")) {
                std::fs::remove_dir_all(&drive).unwrap();
                return Some(Image::from_uf2(&uf2).unwrap());
            }
        }
        None
    }

    /// Until the firmware goes back to the bootloader.
    fn run(&mut self, image: &Image) {
        self.boots.push(Boot { core: image.core(), cycles: Vec::new() });
        let (mut chip, booted) = (Emulator::new(image), Instant::now());
        while booted.elapsed() < self.script.attach_after {
            assert_eq!(chip.run_for(100_000), Ok(None), "it spoke before the host was there");
        }
        let plug = || Cable::plug(self.folder.join("tty"));
        let mut cable = plug();
        let [mut incoming, mut outgoing, mut last_request, mut last_reply] =
            [const { Vec::new() }; 4];
        let (mut fault, mut quiet) = (None, 0);
        // It sleeps while it waits for the host, which is after some time without work.
        while self.pause(if quiet > 2000 { 10 } else { 0 }) {
            let mut buffer = [0; 512];
            let len = cable.ours.read(&mut buffer).unwrap_or(0);
            incoming.extend(&buffer[..len]);
            while let Some(mut request) = frame(&mut incoming) {
                if std::mem::replace(&mut last_request, request.clone()) != request {
                    self.requests += 1;
                    let due = self.script.faults.iter().position(|own| own.0 == self.requests);
                    fault = due.map(|at| self.script.faults.remove(at).1);
                }
                match fault.take_if(|fault| !matches!(fault, Fault::TornReply | Fault::Noise)) {
                    Some(Fault::TornRequest) => request.truncate(request.len() / 2),
                    Some(Fault::Reset) => chip = Emulator::new(image),
                    Some(Fault::Death) => {
                        while self.pause(5) {
                            cable.write(b"\x01noise\0");
                        }
                    }
                    Some(cut) => {
                        drop(cable);
                        while self.pause(300) && cut == Fault::Unplugged {}
                        if cut == Fault::PowerCut {
                            (chip, last_reply) = (Emulator::new(image), Vec::new());
                        }
                        cable = plug();
                        break;
                    }
                    None => {}
                }
                chip.send(&request).unwrap();
                quiet = 0;
            }
            quiet += 1;
            loop {
                match chip.run_for(50_000) {
                    Err(Error::Bootloader) => return,
                    sent => outgoing.push(match sent.unwrap() {
                        Some(byte) => byte,
                        None => break,
                    }),
                }
            }
            while let Some(reply) = frame(&mut outgoing) {
                if std::mem::replace(&mut last_reply, reply.clone()) != reply {
                    self.boots.last_mut().unwrap().cycles.extend(cycles(&reply));
                }
                match fault.take() {
                    Some(Fault::TornReply) => cable.write(&reply[..reply.len() / 2]),
                    Some(_) => cable.write(&[&[0x55; 700][..], b"\0\x03ab\0junk", &reply].concat()),
                    None => cable.write(&reply),
                }
            }
        }
    }
}

fn cycles(frame: &[u8]) -> Option<u64> {
    let mut deframer = Deframer::default();
    frame.iter().find_map(|&byte| match deframer.push(byte)?.unwrap() {
        (_, Reply::Measured { cost, .. }) => Some(cost.cycles),
        (_, Reply::Streamed { cycles, .. }) => Some(cycles),
        _ => None,
    })
}
