//! Model files of every kind: old ones load, damaged ones do not, and training is repeatable and can be cancelled.

mod common;

use std::sync::Arc;

use common::models::{MODELS, SENTENCES, answer, committed, reseal, train};
use common::{options, project};
use treewright::{ErrorKind, Options, Source, describe, write_whole};

fn output(name: &str, model: &[u8]) -> treewright::Result<String> {
    let text = answer(name, model, SENTENCES.as_bytes(), &options(&[("input", "tokens"), ("effort", "best")]))?;
    // A score's last digit depends on the processor.
    Ok(if name.starts_with("phonotactics") {
        text.replace(|c: char| !c.is_alphabetic() && c != '\n', "")
    } else {
        text
    })
}

#[test]
fn the_committed_models_give_their_committed_output() {
    for (name, pairs) in MODELS {
        let path = project(&format!("tests/models/{name}.tw.gz"));
        let text = project(&format!("tests/models/{name}.txt"));
        if !path.exists() && std::env::var_os("TREEWRIGHT_REGENERATE").is_some() {
            write_whole(&path, |out| Ok(out.write_all(&train(name, &options(pairs))?)?)).unwrap();
            std::fs::write(&text, output(name, &committed(name)).unwrap()).unwrap();
        }
        let expected = std::fs::read_to_string(&text).unwrap();
        assert_eq!(output(name, &committed(name)).unwrap(), expected, "{name}");
    }
}

#[test]
fn every_cut_and_every_flipped_byte_is_named() {
    for (name, _) in MODELS {
        let mut bytes = committed(name);
        let cause = |bytes: &[u8]| output(name, bytes).unwrap_err().cause;
        // Past the header, one checksum guards every byte alike.
        for at in (1..100).chain((100..bytes.len()).step_by(bytes.len() / 101)).chain([bytes.len() - 1]) {
            assert!(cause(&bytes[..at]).contains("cut short"), "{name} {at}");
            bytes[at] ^= 0x10;
            let expected = match at {
                ..8 => "not a treewright model",
                8..12 => "newer",
                24..32 => "the model is",
                _ => "checksum",
            };
            assert!(cause(&bytes).contains(expected), "{name} {at}");
            bytes[at] ^= 0x10;
        }
        bytes[8] += 1;
        reseal(&mut bytes);
        assert!(describe(Source::Memory(&bytes), &Options::new()).unwrap_err().cause.contains("upgrade"), "{name}");
    }
}

#[test]
fn a_model_of_another_kind_is_named() {
    assert_eq!(output("deps", &committed("chunker")).unwrap_err().cause, "this model is a chunker, not a deps parser");
    let as_input = answer("deps", &committed("deps"), &committed("deps"), &Options::new());
    assert_eq!(as_input.unwrap_err().cause, "this is a model, where text was expected");
}

#[test]
fn training_repeats_on_any_threads_and_can_be_cancelled() {
    for (name, pairs) in MODELS {
        let mut set = options(pairs).with("threads", "2").unwrap();
        assert!(train(name, &options(pairs)).unwrap() == train(name, &set).unwrap(), "{name}");
        set.progress = Some(Arc::new(|done| done < 0.2));
        assert_eq!(train(name, &set).unwrap_err().kind, ErrorKind::Cancelled, "{name}");
    }
}
