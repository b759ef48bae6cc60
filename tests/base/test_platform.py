import pytest

from pydfs._base.platform import cpu_quotas


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000\n"}, [1.5]),
        ("0::/", {"cpu.max": "max 100000\n"}, []),
        ("0::/pod/job", {"pod/cpu.max": "2 1", "pod/job/cpu.max": "4 1"}, [4, 2]),
        (
            "5:memory:/a\n4:cpu,cpuacct:/outside/name",
            {"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"},
            [3],
        ),
        ("4:cpu:/", {"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, []),
    ],
)
def test_a_containers_cpu_quota_is_found(tmp_path, groups, files, cores):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {"proc/self/cgroup": groups, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(cpu_quotas(tmp_path)) == cores


def test_the_quota_limits_the_default_threads(monkeypatch):
    from pydfs._base import platform, threads

    monkeypatch.setattr(platform.os, "sched_getaffinity", lambda _: range(64))
    monkeypatch.setattr(platform, "_quota", lambda: 2.5)
    assert threads.thread_count(None) == 3
