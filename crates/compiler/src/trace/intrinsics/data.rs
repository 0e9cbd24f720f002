//! The module `_data`: reading the project's files, and what NumPy and pandas do with whole columns.

use crate::heap::{BufferData, DataView, Kind, Meaning, Value, even_strides};
use crate::project::cells::{Column, Contents, columns, is_number};
use crate::project::sheet::{BLANKS, Form, Sheet};
use crate::project::{arrays, dates};
use crate::trace::{Stop, Traced, Tracer};
use evotab_tape::project::{File, is_binary};
use evotab_text::error::quoted;

type Intrinsic = for<'a> fn(&mut Tracer<'a>, &[Value]) -> Traced;

/// Poison in any argument propagates.
pub const DATA_INTRINSICS: &[(&str, Intrinsic)] = &[
    ("table", |t, given| t.read_table(given)),
    ("arrays", |t, given| t.read_arrays(given[0])),
    ("exists", |t, given| t.open_file(given[0]).map(|_| Tracer::bool(true))),
    ("is_number", |t, given| t.str_of(given[0]).map(|it| Tracer::bool(is_number(&it)))),
    // Gives the array as data, or else `None`.
    ("settled", |t, given| t.settled(given[0])?.map_or(Ok(Value::None), |it| t.data_or_scalar(it))),
    ("ordinary", |t, given| t.elements(given[0]).and_then(|it| t.new_array(it))),
    ("counting", |t, given| {
        let shape = t.sizes(given[0])?;
        let numbers = (0..t.data_size(&shape)?).map(|it| it as f64).collect();
        t.new_data(BufferData { numbers, ..BufferData::default() }, shape, Kind::Int)
    }),
    // A link keeps the gaps of a column that it leaves out, so this does not count as reading it.
    ("gaps", |t, given| {
        let (view, buffer) = t.whole(given[0])?;
        let numbers = buffer.numbers.iter().map(|it| u8::from(it.is_nan()).into()).collect();
        t.new_data(BufferData { numbers, ..BufferData::default() }, view.shape, Kind::Bool)
    }),
    ("has_gaps", |t, given| {
        let Some(view) = t.settled(given[0])? else { return Ok(Tracer::bool(true)) };
        let numbers = t.buffer_of(&view)?.numbers;
        t.spend(view.size() / 256)?;
        Ok(Tracer::bool(view.places().any(|it| numbers[it as usize].is_nan())))
    }),
    // Gives the place of each text among the sorted ones, and numbers as they are.
    ("ranks", |t, given| {
        let (view, mut buffer) = t.whole(given[0])?;
        if let Meaning::Texts(..) = buffer.meaning {
            buffer.meaning = Meaning::Numbers;
        }
        t.new_data(buffer, view.shape, Kind::Float)
    }),
    // Gives the different texts of a column, in order, or `None` if it has numbers.
    ("texts", |t, given| {
        let buffer = t.whole(given[0])?.1;
        let Meaning::Texts(texts, _) = &buffer.meaning else {
            return t.require_numbers(buffer).map(|_| Value::None);
        };
        t.spend(texts.len())?;
        let texts = texts.iter().map(|it| t.heap.string(it)).collect();
        Ok(t.heap.tuple(texts))
    }),
    ("dates", |t, given| t.dates(given[0])),
    ("joined", |t, given| t.joined_data(given[0], given[1])),
    // Gives a view with a row for each run of so many elements.
    ("windows", |t, given| {
        let (view, width) = (t.whole(given[0])?.0, t.known_integer(given[1], "A window's size")?);
        match (&view.shape[..], &view.strides[..]) {
            (&[size], &[stride]) if (1..=size as i64).contains(&width) => {
                let shape = vec![size + 1 - width as usize, width as usize];
                Ok(t.heap.data_view(DataView { shape, strides: vec![stride; 2], ..view }))
            }
            _ => t.refuse("The window must fit in its column."),
        }
    }),
    ("along_rows", |t, given| t.along_rows(given[0], given[1])),
];

/// Adds in NumPy's order, which decides the last digit.
fn pairwise(items: &[f64], round: fn(f64) -> f64) -> f64 {
    let add = |a: f64, b: &f64| round(a + b);
    let (count, even) = (items.len(), items.len() / 8 * 8);
    if count > 128 {
        let (first, second) = items.split_at(count / 16 * 8);
        return add(pairwise(first, round), &pairwise(second, round));
    }
    let part = |first: usize| items[..even].iter().skip(first).step_by(8).fold(0.0, add);
    let pair = |first: usize| add(part(first), &part(first + 1));
    let whole = add(add(pair(0), &pair(2)), &add(pair(4), &pair(6)));
    items[even..].iter().fold(whole, add)
}

/// The place of the first NaN, or else of the first item that no other passes.
fn extreme(items: &[f64], passes: fn(f64, f64) -> bool) -> usize {
    let better = |best: usize, own: usize| if passes(items[own], items[best]) { own } else { best };
    items.iter().position(|it| it.is_nan()).unwrap_or_else(|| (0..items.len()).fold(0, better))
}

impl<'a> Tracer<'a> {
    fn whole(&mut self, value: Value) -> Traced<(DataView, BufferData)> {
        self.propagate_poison(&[value])?;
        let Some(view) = self.settled(value)? else {
            return self.refuse("This takes only data that is settled before the episode.");
        };
        self.in_order(&view).map(|buffer| (view, buffer))
    }

    /// A file that cannot be read changes nothing, and its message needs no name of a function.
    fn unread<T>(&mut self, why: String) -> Traced<T> {
        let called = self.diagnostics.called.take();
        let poison = self.poison(why, false);
        self.diagnostics.called = called;
        Err(Stop::Poison(poison))
    }

    fn open_file(&mut self, path: Value) -> Traced<(usize, File<'a>)> {
        let path = self.call_special(path, "__fspath__", &[])?.unwrap_or(path);
        let path = self.str_of(path)?;
        let (index, file) = self.project.open_data(&path).or_else(|why| self.unread(why))?;
        self.spend(file.text.len() / 256)?;
        Ok((index, file))
    }

    fn letter(&mut self, text: Value) -> Traced<Option<char>> {
        let text = (text != Value::None).then(|| self.str_of(text)).transpose()?;
        Ok(text.and_then(|it| it.chars().next()))
    }

    /// Gives the file's path, its names or `None`, its columns, and the line of an empty row or `None`.
    fn read_table(&mut self, given: &[Value]) -> Traced {
        let &[path, separator, skipped, header, comment, decimal] = given else {
            return Ok(Value::None);
        };
        let (index, file) = self.open_file(path)?;
        let mut count =
            |it| self.known_integer(it, "A number of rows").map(|it| it.clamp(0, 1 << 30) as usize);
        let form = Form {
            skipped_lines: count(skipped)?,
            header: (header != Value::None).then(|| count(header)).transpose()?,
            separator: self.letter(separator)?.filter(char::is_ascii).map_or(BLANKS, |it| it as u8),
            comment: self.letter(comment)?,
            decimal: self.letter(decimal)?,
        };
        let sheet = if is_binary(file.path) {
            Err("is no text".into())
        } else {
            Sheet::read(file.text, &form)
        };
        let sheet = sheet.or_else(|why| self.unread(format!("{} {why}.", file.path)))?;
        self.data_size(&[sheet.rows.len(), sheet.width])?;
        self.spend(sheet.width)?;
        let mut all = Vec::new();
        for (place, Column { numbers, contents }) in
            columns(&sheet, file.path, &form).into_iter().enumerate()
        {
            let name =
                sheet.names.map_or((place + 1).to_string(), |it| quoted(sheet.cell(it, place)));
            let (meaning, kind) = match contents {
                Contents::Numbers(kind) => (Meaning::Numbers, kind),
                Contents::Fault(why) => (Meaning::Fault(why.into()), Kind::Float),
                Contents::Texts(texts) => {
                    let why = format!(
                        "The column {name} of {} holds texts, such as {}, where this needs numbers.",
                        file.path,
                        quoted(&texts[0])
                    );
                    (Meaning::Texts(texts.into(), why.into()), Kind::Other)
                }
            };
            let buffer =
                BufferData { numbers: numbers.into(), meaning, sources: vec![(index, place)] };
            let view = self.heap.whole_view(buffer, vec![sheet.rows.len()], kind);
            all.push(self.heap.data_view(view));
        }
        let names =
            sheet.names.map(|own| sheet.cells(own).map(|it| self.heap.string(it)).collect());
        let names = names.map_or(Value::None, |it| self.heap.tuple(it));
        self.coverage.tables.push((index, form));
        let empty_row = sheet.empty_row.map_or(Value::None, |it| self.int(it.into()));
        let (path, columns) = (self.heap.string(file.path), self.heap.tuple(all));
        let parts = vec![path, names, columns, empty_row, Self::bool(sheet.is_overhanging())];
        Ok(self.heap.tuple(parts))
    }

    /// Gives pairs of a name and an array.
    fn read_arrays(&mut self, path: Value) -> Traced {
        let ((index, file), mut pairs) = (self.open_file(path)?, Vec::new());
        let all =
            arrays::read(file.text).or_else(|why| self.unread(format!("{} {why}.", file.path)))?;
        for arrays::Saved { name, mut shape, is_fortran, kind, numbers } in all {
            self.data_size(&shape)?;
            let (numbers, sources) = (numbers.into(), vec![(index, 0)]);
            let buffer = BufferData { numbers, sources, ..BufferData::default() };
            let mut view = self.heap.whole_view(buffer, shape.clone(), kind);
            if is_fortran {
                shape.reverse();
                view.strides = even_strides(&shape, 1).into_iter().rev().collect();
            }
            let pair = vec![self.heap.string(&name), self.data_or_scalar(view)?];
            pairs.push(self.heap.tuple(pair));
        }
        Ok(self.heap.tuple(pairs))
    }

    /// Gives the seconds since 1970 of a text, or of each in a column.
    fn dates(&mut self, value: Value) -> Traced {
        let unread = |this: &mut Self, text: &str| {
            let why = format!(
                "Only dates such as 2024-03-31 18:00, in one time zone, are read, and not {}.",
                quoted(text)
            );
            Stop::Poison(this.poison(why, true))
        };
        if let Value::Text(text) = value {
            let text = self.heap[text].clone();
            return dates::seconds(&text)
                .map(|it| self.float(it.0))
                .ok_or_else(|| unread(self, &text));
        }
        let (view, buffer) = self.whole(value)?;
        let Meaning::Texts(texts, _) = &buffer.meaning else {
            return self.require_numbers(buffer).and_then(|_| Err(unread(self, "a number")));
        };
        self.spend(texts.len() / 16)?;
        let zone = dates::seconds(&texts[0]).map(|it| it.1);
        let read =
            |text| dates::seconds(text).filter(|it| Some(it.1) == zone).map(|it| it.0).ok_or(text);
        let seconds: Result<Vec<f64>, &str> = texts.iter().map(String::as_str).map(read).collect();
        let seconds = seconds.map_err(|text| unread(self, text))?;
        let numbers =
            buffer.numbers.iter().map(|&it| if it.is_nan() { it } else { seconds[it as usize] });
        let made = BufferData { numbers: numbers.collect(), meaning: Meaning::Numbers, ..buffer };
        self.new_data(made, view.shape, Kind::Float)
    }

    /// Puts the elements of the parts in one vector of this dtype, which they must have already.
    fn joined_data(&mut self, parts: Value, dtype: Value) -> Traced {
        let (mut made, mut numbers) = (BufferData::default(), Vec::new());
        for part in self.items(parts)? {
            let buffer = self.whole(part).and_then(|it| self.require_numbers(it.1))?;
            self.data_size(&[numbers.len() + buffer.numbers.len()])?;
            numbers.extend(&*buffer.numbers);
            made.sources.extend(buffer.sources);
        }
        let (kind, shape) = (self.kind_named(dtype)?.unwrap_or(Kind::Float), vec![numbers.len()]);
        made.numbers = numbers.into();
        // It stays data in an episode too, since it may be a whole table of which one row is read.
        let view = self.heap.whole_view(made, shape, kind);
        Ok(self.heap.data_view(view))
    }

    /// Applies a function to each row along the last axis.
    fn along_rows(&mut self, name: Value, array: Value) -> Traced {
        let (name, (view, buffer)) = (self.str_of(name)?, self.whole(array)?);
        let (buffer, mut shape) = (self.require_numbers(buffer)?, view.shape);
        let Some(width @ 1..) = shape.pop() else { return self.refuse("The array is empty.") };
        let round: fn(f64) -> f64 =
            if view.kind == Kind::Single { |it| (it as f32).into() } else { |it| it };
        let wide = if view.kind.is_real() { view.kind } else { Kind::Int };
        let mut numbers = Vec::new();
        self.spend(buffer.numbers.len() / 256)?;
        for row in buffer.numbers.chunks(width) {
            match &*name {
                "sum" => numbers.push(pairwise(row, round)),
                "argmin" => numbers.push(extreme(row, |own, best| own < best) as f64),
                "argmax" => numbers.push(extreme(row, |own, best| own > best) as f64),
                "min" => numbers.push(row[extreme(row, |own, best| own < best)]),
                "max" => numbers.push(row[extreme(row, |own, best| own > best)]),
                "cumsum" => numbers.extend(row.iter().scan(0.0, |sum, it| {
                    *sum = round(*sum + it);
                    Some(*sum)
                })),
                _ => {
                    let mut order: Vec<usize> = (0..width).collect();
                    let key = |at: usize| if row[at].is_nan() { f64::NAN } else { row[at] + 0.0 };
                    order.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
                    numbers.extend(
                        order
                            .into_iter()
                            .map(|it| if &*name == "sort" { row[it] } else { it as f64 }),
                    );
                }
            }
        }
        shape.extend(["cumsum", "sort", "argsort"].contains(&&*name).then_some(width));
        let kind = match &*name {
            "sum" | "cumsum" => wide,
            "min" | "max" | "sort" => view.kind,
            _ => Kind::Int,
        };
        self.new_data(BufferData { numbers: numbers.into(), ..buffer }, shape, kind)
    }
}
