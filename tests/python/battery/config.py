from dataclasses import dataclass

DEGRADATION = 0.01


@dataclass
class Config:
    capacity: float = 10.0
    power: float = 3.0
    efficiency: float = 0.9
    hours: int = 48
    upload_token: str = ""
