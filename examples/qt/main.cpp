// The emboss scene inside a Qt widget, on Qt's own OpenGL context, beside ordinary controls.
#include <larch/larch.h>
extern "C" {
#include "../support/emboss.h"
}

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QElapsedTimer>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QOpenGLWidget>
#include <QShortcut>
#include <QSlider>

class SceneWidget : public QOpenGLWidget
{
  public:
    SceneWidget(lr_node *scene, const lr_render_desc &settings) : root(scene), desc(settings)
    {
        setMinimumSize(desc.width, desc.height);
        clock.start();
    }

    ~SceneWidget() override
    {
        makeCurrent();
        lr_release(renderer);
    }

  protected:
    void paintGL() override
    {
        lr_error error;
        if (!renderer) renderer = lr_renderer_create_embedded(root, &error);
        desc.width = qRound(width() * devicePixelRatio());
        desc.height = qRound(height() * devicePixelRatio());
        desc.time = static_cast<double>(clock.elapsed()) / 1000;
        if (!renderer || !lr_renderer_draw_into(renderer, &desc, defaultFramebufferObject(), &error)) {
            qCritical("%s", error.message);
            QApplication::exit(1);
        } else if (lr_renderer_needs_frame(renderer)) {
            update();
        }
    }

  private:
    lr_node *root;
    lr_render_desc desc;
    lr_renderer *renderer = nullptr;
    QElapsedTimer clock;
};

static void add_choice(QFormLayout *form, const char *label, const QStringList &names, int *value, emboss_scene *scene)
{
    auto *choice = new QComboBox;
    choice->addItems(names);
    choice->setCurrentIndex(*value);
    QObject::connect(choice, &QComboBox::currentIndexChanged, [=](int index) {
        *value = index;
        emboss_dress(scene);
    });
    form->addRow(label, choice);
}

static void add_spin(QFormLayout *form, const char *label, double *degrees_per_second)
{
    auto *slider = new QSlider(Qt::Horizontal);
    slider->setRange(-180, 180);
    slider->setValue(qRound(*degrees_per_second));
    QObject::connect(slider, &QSlider::valueChanged, [=](int value) { *degrees_per_second = value; });
    form->addRow(label, slider);
}

static int show(emboss_scene *scene, const lr_viewer_desc &view)
{
    auto *form = new QFormLayout;
    add_choice(form, "Bumps", {"Three passes", "Multitexture", "None", "Normal map"}, &scene->mode, scene);
    add_choice(form, "Filter", {"Nearest", "Linear", "Mipmapped"}, &scene->filter, scene);
    add_spin(form, "Spin about x", &scene->spin.x);
    add_spin(form, "Spin about y", &scene->spin.y);
    auto *relief = new QCheckBox("Relief alone");
    QObject::connect(relief, &QCheckBox::toggled, [=](bool on) {
        scene->relief_alone = on;
        emboss_dress(scene);
    });
    form->addRow(relief);

    QWidget window;
    window.setWindowTitle(view.title);
    auto *layout = new QHBoxLayout(&window);
    layout->addWidget(new SceneWidget(scene->root, view.render), 1);
    layout->addLayout(form);
    QObject::connect(new QShortcut(Qt::Key_Escape, &window), &QShortcut::activated, &window, &QWidget::close);
    window.show();
    return QApplication::exec();
}

int main(int argc, char **argv)
{
    example app = example_start(argc, argv, "emboss in a Qt widget", EMBOSS_OPTIONS);
    emboss_scene scene;
    emboss_create(&scene, &app);
    if (example_text(&app, "-o") || example_text(&app, "--save")) return example_finish(&app, scene.root);

    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
    QApplication qt(argc, argv);
    int status = show(&scene, app.view);
    lr_context_destroy(app.context);
    return status;
}
