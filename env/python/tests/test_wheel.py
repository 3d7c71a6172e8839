from importlib import metadata


def test_the_installed_package_is_whole_typed_and_for_any_python():
    files = {file.as_posix() for file in metadata.files("parlab")}
    assert {"parlab/libparlab.so", "parlab/py.typed", "parlab/sb3.py"} <= files
    assert not [file for file in files if file.endswith((".go", ".h")) or "test" in file]
    wheel = metadata.distribution("parlab").read_text("WHEEL")
    assert "Tag: py3-none-" in wheel
    assert "Root-Is-Purelib: false" in wheel
