//! The host's side of a board, against a stand-in. No real board has been attached.

use std::time::Duration;

use frisk_device::{Core, Emulator, Error, Image, Link, Session, UsbCable};
use frisk_protocol::{MAX_FRAME, Request};

use super::stand_in::{Fault, Script, StandIn};
use super::*;

/// Set `FRISK_BOARD_SWEEP` to another experiment with four points, such as the 2x2 menu.
#[test]
fn a_2x2_sweep_survives_a_bad_cable_with_every_sample_and_no_other() {
    let folder = Folder::with_echo(
        "sweep",
        "[sweep]\nbuild.code = [\"sram\", \"flash\"]\ntime_parsing = [true, false]\n",
    );
    if let Some(other) = std::env::var_os("FRISK_BOARD_SWEEP") {
        folder.write("e.toml", std::fs::read(other).unwrap());
    }
    use Fault::*;
    let faults = vec![
        (5, TornReply),
        (9, Disconnect),
        (14, Noise),
        (32, TornRequest),
        (37, PowerCut),
        (60, TornReply),
    ];
    let board = StandIn::start(
        &folder,
        Script { faults, attach_after: Duration::from_millis(700), ..Script::default() },
    );
    board
        .frisk(&folder, "run e.toml --out out --again")
        .exits(0)
        .says("trying again")
        .prints("board_mcycles");
    let boots = board.stop();

    let [results, samples] =
        ["results", "samples"].map(|name| rows(&folder.read(&format!("out/{name}.csv"))));
    let measured: Vec<_> = results.iter().filter(|row| row["source"] == "board").collect();
    assert_eq!(
        boots.iter().map(|boot| boot.core).collect::<Vec<_>>(),
        [Core::M33, Core::Hazard3].repeat(4)
    );
    assert_eq!(measured.len(), 8);
    for (row, mut boot) in measured.into_iter().zip(boots) {
        let own = samples
            .iter()
            .filter(|own| ["point", "target", "source"].iter().all(|&key| own[key] == row[key]));
        let sorted = |rejected: &[bool]| {
            let chosen =
                own.clone().filter(|own| rejected.contains(&(own["operation"] == "reject")));
            let mut cycles: Vec<u64> = chosen.map(|own| own["cycles"].parse().unwrap()).collect();
            cycles.sort_unstable();
            cycles
        };
        boot.cycles.sort_unstable();
        assert_eq!(sorted(&[false, true]), boot.cycles, "{row:?}");
        let cycles = sorted(&[false]);
        assert_eq!(
            ["samples", "cycles_min", "cycles", "cycles_max"]
                .map(|key| row[key].parse::<u64>().unwrap()),
            [cycles.len() as u64, cycles[0], (cycles[9] + cycles[10]).div_ceil(2), cycles[19]]
        );
        assert_eq!(cycles.len(), 20);
    }
    assert!(
        rows(&folder.read("out/tables/board.csv"))
            .iter()
            .all(|row| !row["error_percent"].is_empty())
    );

    // Neither a run without the board, nor one that can't reach it, costs its rows.
    let stored = || {
        rows(&folder.read("out/results.csv"))
            .into_iter()
            .filter(|row| row["source"] == "board")
            .collect::<Vec<_>>()
    };
    let before = stored();
    folder.frisk("run e.toml --out out").exits(0);
    folder
        .frisk("run e.toml --out out --again --device board:tty --flash no-such-flasher;{uf2} --deadline 1")
        .exits(1)
        .says("can't flash the board");
    assert_eq!(stored(), before);
}

#[test]
fn a_board_that_is_lost_or_runs_the_wrong_firmware_gives_rows_with_the_reason() {
    let folder = Folder::with_echo("faults", "");
    for (script, statuses) in [
        (
            Script { is_write_protected: true, ..Script::default() },
            ["ok", "it is for M33, not Hazard3"],
        ),
        (
            Script { faults: vec![(4, Fault::Death)], ..Script::default() },
            ["can't flash the board"; 2],
        ),
        (Script { faults: vec![(4, Fault::Unplugged)], ..Script::default() }, ["BOOTSEL held"; 2]),
    ] {
        let _ = ["out", "drive"].map(|name| std::fs::remove_dir_all(folder.path(name)));
        let cause = script
            .faults
            .first()
            .map(|own| if own.1 == Fault::Death { "only noise" } else { "was disconnected" });
        let deadline = if cause.is_some() { 4 } else { 60 };
        let board = StandIn::start(&folder, script);
        let ran =
            board.frisk(&folder, &format!("run e.toml --out out --again --deadline {deadline}"));
        ran.exits(1).says(cause.unwrap_or("wrong firmware"));
        board.stop();
        let rows = rows(&folder.read("out/results.csv"));
        for (row, status) in rows[2..].iter().zip(statuses) {
            assert!(row["source"] == "board" && row["status"].contains(status), "{row:?}");
            assert_eq!(row["cycles"].is_empty(), status != "ok");
        }
    }
}

#[test]
fn over_usb_the_firmware_is_a_serial_port_that_measures_the_same_and_reboots() {
    let folder = Folder::with_echo("over usb", "");
    folder.frisk("firmware e.toml --out crates").exits(0);
    for target in ["m33", "hazard3"] {
        let elf = std::fs::read(folder.path(&format!("crates/e-{target}/firmware.elf"))).unwrap();
        let image = Image::from_elf(&elf).unwrap();
        let plug =
            || UsbCable::plug(Emulator::new(&Image::from_uf2(&image.to_uf2()).unwrap())).unwrap();
        let mut cable = plug();

        let device = cable.descriptor(1, 0).unwrap();
        // Its length, class (communications), control packet size, vendor and product.
        assert_eq!([0, 4, 7, 8, 9, 10, 11].map(|at| device[at]), [18, 2, 64, 0x09, 0x12, 1, 0]);
        let [product, serial] = [15, 16].map(|at| {
            let string = cable.descriptor(3, device[at]).unwrap();
            string[2..].iter().step_by(2).map(|&byte| char::from(byte)).collect::<String>()
        });
        assert_eq!([product, serial], ["frisk".to_owned(), "0".repeat(16)]);
        let configuration = cable.descriptor(2, 0).unwrap();
        assert_eq!(usize::from(configuration[2]), configuration.len());
        // An abstract control model interface with one endpoint, and a data interface with two.
        for interface in [[9, 4, 0, 0, 1, 2, 2], [9, 4, 1, 0, 2, 10, 0]] {
            assert!(configuration.windows(7).any(|own| own == interface), "{configuration:?}");
        }

        let over_usb = Session::open(cable, &image).unwrap().measure(0).unwrap();
        let over_uart = Session::open(Emulator::new(&image), &image).unwrap().measure(0).unwrap();
        assert_eq!(
            (over_usb.outcome, over_usb.cost.stack_bytes),
            (over_uart.outcome, over_uart.cost.stack_bytes)
        );
        // The flash cache holds other lines, and a miss takes 108 cycles.
        assert!(over_usb.cost.cycles.abs_diff(over_uart.cost.cycles) < 500);

        let mut cable = plug();
        cable
            .send(frisk_protocol::encode(1, &Request::Bootloader, &mut [0; MAX_FRAME]).unwrap())
            .unwrap();
        assert_eq!(cable.receive(), Err(Error::Bootloader));
    }
}

#[test]
#[ignore = "needs socat"]
fn the_docs_reach_a_board_here_and_on_another_computer() {
    let folder =
        Folder::with_echo("by the book", "").with_own_cache(&["inputs", "firmware", "emulation"]);
    let flash = "for file; do :; done; cp \"$file\" drive/new; mv drive/new drive/firmware.uf2";
    folder.put_program("picotool", &format!("[ $1 != version ] || exec echo picotool\n{flash}"));
    folder.put_program("ssh", "shift; exec sh -ec \"$*\"");
    let board = StandIn::start(&folder, Script::default());
    let printed = folder.run_page("docs/boards.md").exits(0).stdout;
    let is_found = |line: &str| line.split_whitespace().eq(["ok", "flasher", "picotool"]);
    assert!(printed.lines().any(is_found), "{printed}");
    assert_eq!(board.stop().len(), 4);
    for out in ["results/e", "remote"] {
        let rows = folder.rows(&format!("{out}/results.csv"));
        assert_eq!(rows.iter().filter(|row| row["source"] == "board").count(), 2);
    }
}
