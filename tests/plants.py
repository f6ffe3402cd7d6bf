"""A plant small enough to work its answers out in one's head."""

ALARMS = "equipment,code,message,severity,raised_at,cleared_at\n"

SMALL = {
    "plant.toml": "labor_rate = 50000\nnow = 2026-03-18T10:00:00\n",
    "equipment.csv": """id,name,line,model,state,aliases
MX-01,믹서 1호기,1,M100,running,
MX-02,믹서 2호기,1,M100,running,큰놈
MX-03,믹서 3호기,1,M100,idle,
OV-01,오븐 1호기,2,T7,running,큰놈
OV-011,오븐 11호기,2,T7,running,
""",
    "alarms.csv": ALARMS + "MX-02,F12,교반축 과부하,fault,2026-03-18 08:00,\n",
    "parts.csv": """code,name,stock,min_stock,price,location,lead_days,substitute
GR-10,감속 기어,3,3,100000,A-1,7,GR-11
GR-11,감속 기어(강화),1,2,130000,A-2,20,
SL-20,오일 씰,10,2,,B-1,2,
""",
    "work_orders.csv": """id,equipment,date,type,description,alarm_code,hours,cost
W1,OV-01,2026-01-05,corrective,히터 교체,F12,1,80000
W2,OV-011,2026-02-05,corrective,히터 교체,F12,2,90000
W3,OV-01,2026-02-25,corrective,히터 교체,F12,6,
W4,MX-01,2026-03-01,preventive,급유,,1,10000
""",
    "manuals/M100/alarms.md": """## F12 교반축 과부하

원인: 감속 기어 마모.

조치: 감속 기어를 교체한다.

필요 부품: GR-10 x2

소요 시간: 90분
""",
    "manuals/T7/alarms.md": """## F12 히터 단선

원인: 히터 수명.

조치: 히터를 점검하고 SL-20 1개를 교체한다.
""",
}


def write_plant(root, changes=None):
    """The small plant with some files changed; None leaves a file out."""
    for name, text in (SMALL | (changes or {})).items():
        if text is not None:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
    return root


def urgencies(answer):
    return {machine.id: machine.urgency for machine in answer.equipment}


def tools_called(answer):
    return [call.tool for call in answer.calls]
