//! Keeps the example in the crate's documentation true.

use crate::graph::{Def, Id, arity, dependencies};
use crate::trace::{Arguments, FUEL, Mode, Tracer};
use evotab_tape::code::Op;
use evotab_tape::program::Request;

/// The lines of the documentation's block in this language.
fn documented(language: &str) -> String {
    let lines = include_str!("../lib.rs").lines().map(|line| line.get(4..).unwrap_or_default());
    let block = lines.skip_while(|line| line.strip_prefix("```") != Some(language)).skip(1);
    block.take_while(|line| *line != "```").map(|line| format!("{line}\n")).collect()
}

fn request() -> Request {
    let source = format!("import gymnasium as gym\n{}", documented("python"));
    Request {
        source: source.into(),
        arguments: Some(Vec::new()),
        is_double: true,
        ..Request::default()
    }
}

fn listed(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

#[test]
fn the_example_has_the_documented_graph() {
    let request = request();
    let parsed = crate::syntax::parsed(&request.source).ok().unwrap();
    let mut tracer = Tracer::new(
        &request,
        &parsed.syntax().body,
        Mode { is_strict: true, ..Mode::default() },
        FUEL,
    );
    tracer.load_project(&[]).unwrap();
    let class = tracer.candidates()[0];
    let env =
        tracer.make(crate::heap::Value::Class(class), Arguments::default(), None, None).unwrap();
    let outputs = tracer.episode(class, env, true).unwrap().step.outputs;

    let graph = &tracer.graph;
    let mut live: Vec<Id> = dependencies(graph, &[], &outputs).into_iter().collect();
    live.retain(|&id| graph[id].known.is_none());
    live.sort_unstable();
    let name = |id: Id| match graph[id].known {
        Some(value) => value.to_string(),
        None => format!("v{}", live.binary_search(&id).unwrap()),
    };
    let mut text = String::new();
    for &id in &live {
        let definition = match (&graph[id].def, graph.phi(id)) {
            (_, Some(phi)) => format!("Phi({}, {})", name(phi.initial), name(phi.next)),
            (def @ Def::Apply(op, _), _) => {
                format!("{op:?}({})", listed(graph.operands(def).map(name)))
            }
            (def, _) => format!("{def:?}"),
        };
        text += &format!("{} = {definition}\n", name(id));
    }
    text += &format!("outputs: {}\n", listed(outputs.into_iter().map(name)));
    assert_eq!(text, documented("graph"), "the graph is:\n{text}");
}

#[test]
fn the_example_has_the_documented_tape() {
    let code = &crate::compile(&request()).program.unwrap().code;
    let name = |register: &u32| format!("r{register}");
    let constants = code.constants.iter().zip(code.first_constant()..);
    let constants = constants.map(|(&bits, at)| format!("r{at} = {}", f64::from_bits(bits)));
    let mut text = format!("constants: {}\n", listed(constants));
    for instruction in &code.step.instructions {
        let count = if instruction.op == Op::MulAdd { 3 } else { arity(instruction.op) };
        let operands = listed(instruction.operands[..count].iter().map(name));
        text += &format!("r{} = {:?}({operands})\n", instruction.to, instruction.op);
    }
    text += &format!("outputs: {}\n", listed(code.step.outputs.iter().map(name)));
    assert_eq!(text, documented("tape"), "the tape is:\n{text}");
}
