//! The files of meshes and height fields, and the digests that stand for them in a project.

use evotab_physics::fields::Field;
use evotab_physics::mesh::digested;
use evotab_physics::mj_model::MjModel;
use evotab_physics::mjcf::compiled::read;

/// A box of 1 by 2 by 3. Each bit of a corner's number says at which end of an axis it is.
const SIDES: [[usize; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

fn corner(number: usize) -> [f32; 3] {
    [0, 1, 2].map(|axis| ((number >> axis & 1) * (axis + 1)) as f32)
}

fn triangles() -> impl Iterator<Item = [[f32; 3]; 3]> {
    SIDES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|it| it.map(corner))
}

/// Like many programs' files, it starts with the word that a text does.
fn binary_stl() -> Vec<u8> {
    let mut bytes = [format!("{:80}", "solid box").as_bytes(), &12_u32.to_le_bytes()].concat();
    for triangle in triangles() {
        bytes.extend([0; 12]);
        bytes.extend(triangle.as_flattened().iter().flat_map(|it| it.to_le_bytes()));
        bytes.extend([0; 2]);
    }
    bytes
}

fn text_stl() -> Vec<u8> {
    let facet = |triangle: [[f32; 3]; 3]| {
        let vertices = triangle.map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
        format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
    };
    format!("solid box\n{}endsolid box\n", triangles().map(facet).collect::<String>()).into()
}

fn obj() -> String {
    let vertices = (0..8).map(corner).map(|[x, y, z]| format!("v {x} {y} {z}\n"));
    let faces =
        SIDES.map(|it| it.map(|at| at + 1)).map(|[a, b, c, d]| format!("f {a} {b} {c} {d}\n"));
    ["mtllib absent.mtl\n".to_owned()].into_iter().chain(vertices).chain(faces).collect()
}

fn png(width: u32, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = png::Encoder::new(&mut bytes, width, pixels.len() as u32 / width);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

fn with_asset(asset: &str, geom: &str, digest: &str) -> Result<MjModel, String> {
    let text = format!("<mujoco><asset>{asset}</asset><worldbody>{geom}</worldbody></mujoco>");
    let found = read("a.xml", &text, &mut |path| Ok((path.to_owned(), digest.to_owned())));
    found.map(|it| it.model).map_err(|all| all[0].1.why.clone())
}

fn with_mesh(digest: &str) -> Result<MjModel, String> {
    let body = r#"<body><freejoint/><geom type="mesh" mesh="box"/></body>"#;
    with_asset(r#"<mesh file="box.stl"/>"#, body, digest)
}

#[test]
fn each_format_gives_a_box_its_mass_and_its_faces() {
    for (path, bytes) in [("a.stl", binary_stl()), ("A.STL", text_stl()), ("a.obj", obj().into())] {
        let model = with_mesh(&digested(path, &bytes).unwrap()).unwrap();
        let found = [Field::BodyMass, Field::BodyIpos, Field::BodyInertia]
            .map(|field| model[field][field.about().columns.max(1)..].to_vec());
        let expected = [6000.0, 0.5, 1.0, 1.5, 6500.0, 5000.0, 2500.0];
        assert!(
            found.concat().iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6),
            "{found:?}"
        );
        let hull = model.hull_of(0).unwrap();
        assert_eq!((hull.vertices.len(), hull.polygons.len()), (8, 6));
    }
}

#[test]
fn the_normals_of_an_obj_file_are_not_read() {
    let with_bad_index = format!("vn 0 0 1\n{}", obj().replace("f 1 3", "f 1//-5 3//9"));
    assert_eq!(digested("a.obj", with_bad_index.as_bytes()), digested("a.obj", obj().as_bytes()));
}

#[test]
fn a_picture_has_its_top_row_at_the_greatest_y() {
    let digest = digested("hills.png", &png(3, &[10, 20, 30, 40, 50, 90])).unwrap();
    let world = r#"<geom type="hfield" hfield="hills"/><body><freejoint/><geom size="1"/></body>"#;
    let model = with_asset(r#"<hfield file="hills.png" size="4 2 8 1"/>"#, world, &digest).unwrap();
    let field = &model.height_fields[0];
    assert_eq!([field.point(2, 0), field.point(1, 1)], [[4.0, -2.0, 8.0], [0.0, 2.0, 1.0]]);
}

#[test]
fn a_bad_file_gets_a_sentence_with_its_path() {
    let cases: [(&str, Vec<u8>, &str); 10] = [
        ("a.stl", Vec::new(), "no STL file"),
        ("a.stl", binary_stl()[..300].into(), "no STL file"),
        ("a.obj", obj().replace("f 1 3", "f 99 3").into(), "no OBJ file"),
        ("a.obj", obj().replace("v 1 2 3", "v nan 2 3").into(), "not within"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 4 3".into(), "is flat"),
        ("a.obj", Vec::new(), "fewer than 4"),
        ("a.png", png(2, &[0; 4])[..45].into(), "no PNG file"),
        ("a.png", png(4, &[0; 4]), "2 by 2"),
        ("a.png", png(2048, &vec![0; 2048 * 1025]), "2097152"),
        ("a.msh", obj().into(), "not an STL"),
    ];
    for (path, bytes, words) in cases {
        let why = digested(path, &bytes).unwrap_err();
        assert!(why.starts_with(path) && why.contains(words), "{why}");
    }
}

#[test]
fn a_damaged_digest_is_refused() {
    let digest = digested("a.stl", &binary_stl()).unwrap();
    let (cut, beyond) = (&digest[..digest.find("\nf").unwrap()], format!("{digest}\nf 0 1 8"));
    for damaged in
        [cut, &beyond, &digest.replace("mesh 1", "mesh 2"), &digest.replace("v 1", "v x")]
    {
        assert!(with_mesh(damaged).unwrap_err().contains("is no mesh"), "{damaged}");
    }
}
