import re
import subprocess


def test_no_mmx_register_is_used(felzen):
    """One that is left in use turns the calling program's long double arithmetic into NaN."""
    code = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", felzen.path], text=True)
    assert "<main>:" in code
    assert not re.findall(r".*%mm[0-7].*", code)
